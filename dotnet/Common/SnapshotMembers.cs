using System;
using System.Collections.Generic;
using System.Reflection;

namespace SwbPlugin
{
    /// <summary>
    /// Reads members by name: those that are private, and those of classes that a shard may lack or have changed, which
    /// would otherwise stop its scripts from compiling. Only for the game thread.
    /// </summary>
    internal static class SnapshotMembers
    {
        private const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance
            | BindingFlags.Static | BindingFlags.DeclaredOnly;

        private static readonly Dictionary<Type, Dictionary<string, MemberInfo>> Known =
            new Dictionary<Type, Dictionary<string, MemberInfo>>();

        /// <summary>Whether a class has this name, or derives from one that has.</summary>
        public static bool Is(Type type, string name)
        {
            return type != null && (type.Name == name || Is(type.BaseType, name));
        }

        public static bool Has(Type type, string names)
        {
            return Find(type, names) != null;
        }

        /// <summary>A property or a field, or null if there is none.</summary>
        /// <param name="owner">An object, a class for its static members, or null.</param>
        /// <param name="names">The names that it has on different servers, with a bar between them.</param>
        public static object Get(object owner, string names)
        {
            var member = owner == null ? null : Find(owner as Type ?? owner.GetType(), names);
            var property = member as PropertyInfo;
            return member == null ? null
                : property != null ? property.GetValue(owner, null)
                : ((FieldInfo)member).GetValue(owner);
        }

        /// <summary>A member without which a thing would be described wrongly.</summary>
        public static T Need<T>(object owner, string names)
        {
            var value = Get(owner, names);
            if (!(value is T))
            {
                throw new InvalidOperationException("there is no " + typeof(T).Name + " named " + names);
            }

            return (T)value;
        }

        public static bool Flag(object owner, string names)
        {
            return true.Equals(Get(owner, names));
        }

        private static MemberInfo Find(Type type, string names)
        {
            Dictionary<string, MemberInfo> members;
            if (!Known.TryGetValue(type, out members))
            {
                Known[type] = members = new Dictionary<string, MemberInfo>();
            }

            MemberInfo member;
            if (!members.TryGetValue(names, out member))
            {
                foreach (var name in names.Split('|'))
                {
                    for (var owner = type; owner != null && member == null; owner = owner.BaseType)
                    {
                        member = (MemberInfo)owner.GetProperty(name, Any) ?? owner.GetField(name, Any);
                    }
                }

                members[names] = member;
            }

            return member;
        }
    }
}
