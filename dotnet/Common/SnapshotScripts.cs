using System;
using System.Collections;
using System.Collections.Generic;
using Server;

namespace SwbPlugin
{
    /// <summary>
    /// A shard's own teleporters and spawners, which describe themselves by a property. It is found by its name and may
    /// return an object of any class, so the shard's scripts compile with or without the plug-in.
    /// </summary>
    internal static class SnapshotScripts
    {
        public const string TeleporterProperty = "SwbTeleporter";
        public const string SpawnerProperty = "SwbSpawner";

        /// <summary>Null for one that is turned off.</summary>
        public static SnapshotLine ReadTeleporter(Item item)
        {
            var told = SnapshotMembers.Get(item, TeleporterProperty);
            if (told == null)
            {
                return null;
            }

            Check(told, TeleporterProperty, "To", "Map", "Range", "MayRefuse");
            var map = Optional(told, "Map", item.Map);
            var destinations = new List<int[]>();
            foreach (var to in OneOrMany(SnapshotMembers.Get(told, "To")))
            {
                var other = to as IEntity;
                destinations.Add(other == null
                    ? SnapshotTeleporters.Destination(map, (Point3D)to)
                    : SnapshotTeleporters.Destination(other.Map ?? map, other.Location));
            }

            return SnapshotTeleporters.Line(
                item, destinations, Optional<int?>(told, "Range", null), Optional(told, "MayRefuse", false));
        }

        /// <summary>Null for one that is not to be judged.</summary>
        public static SnapshotSpawner ReadSpawner(Item item, Func<string, Type> findClass)
        {
            var told = SnapshotMembers.Get(item, SpawnerProperty);
            if (told == null)
            {
                return null;
            }

            Check(told, SpawnerProperty, "Names", "Range", "Bounds", "Count", "Stopped", "Spawned");
            var spawner = new SnapshotSpawner(item)
            {
                Count = Optional(told, "Count", 1),
                IsRunning = !Optional(told, "Stopped", false),
            };
            foreach (var name in OneOrMany(SnapshotMembers.Need<object>(told, "Names")))
            {
                var entry = SnapshotEntry.Of(name is Type ? ((Type)name).Name : (string)name, findClass);
                spawner.Entries.Add(entry.LearnFrom(SnapshotMembers.Get(told, "Spawned")));
            }

            var range = Optional<int?>(told, "Range", null);
            if (range != null)
            {
                spawner.AddSquare(range.Value);
            }

            foreach (var box in OneOrMany(SnapshotMembers.Get(told, "Bounds")))
            {
                if (box is Rectangle2D)
                {
                    var area = (Rectangle2D)box;
                    spawner.AddArea(area.X, area.Y, area.Width, area.Height);
                }
                else
                {
                    spawner.AddBox((Rectangle3D)box);
                }
            }

            return spawner;
        }

        /// <summary>No compiler checks these names, and a misspelt one would give wrong findings.</summary>
        private static void Check(object told, string property, params string[] names)
        {
            foreach (var member in told.GetType().GetProperties())
            {
                if (Array.IndexOf(names, member.Name) < 0)
                {
                    throw new InvalidOperationException(
                        property + " has " + member.Name + ", which is not one of " + string.Join(", ", names));
                }
            }
        }

        private static T Optional<T>(object told, string name, T usual)
        {
            return SnapshotMembers.Get(told, name) == null ? usual : SnapshotMembers.Need<T>(told, name);
        }

        private static IEnumerable OneOrMany(object value)
        {
            return value == null ? Type.EmptyTypes
                : value is IEnumerable && !(value is string) ? (IEnumerable)value
                : new[] { value };
        }
    }
}
