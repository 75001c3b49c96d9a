using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using Server;

namespace SwbPlugin
{
    /// <summary>
    /// A JSON object. It is filled on the game thread, with values that the game cannot change, and written on another.
    /// </summary>
    internal sealed class SnapshotLine
    {
        private const int LongestName = 100;

        /// <summary>Keys and values in turn.</summary>
        private readonly List<object> members = new List<object>(16);

        public static SnapshotLine Of(string kind, Map map)
        {
            return new SnapshotLine().Add("kind", kind).Add("map", map.MapIndex);
        }

        public static SnapshotLine Of(string kind, Item item)
        {
            return Of(kind, item.Map)
                .Add("serial", SerialOf(item))
                .Add("class", item.GetType().Name)
                .Add("at", item.Location);
        }

        /// <summary>Whether it is a map of the world, and not the one on which the server keeps things aside.</summary>
        public static bool IsReal(Map map)
        {
            return map != null && map != Map.Internal;
        }

        public static uint SerialOf(Item item)
        {
            return unchecked((uint)item.Serial.Value);
        }

        /// <summary>Staff can type a name of any length.</summary>
        public static string Shorten(string name)
        {
            return name.Length > LongestName ? name.Substring(0, LongestName) : name;
        }

        /// <summary>Null and false are left out.</summary>
        public SnapshotLine Add(string key, object value)
        {
            return value == null || false.Equals(value) ? this : AddAlways(key, value);
        }

        public SnapshotLine AddAlways(string key, object value)
        {
            members.Add(key);
            members.Add(value);
            return this;
        }

        public void WriteTo(TextWriter output)
        {
            Write(output, this);
            output.Write('\n');
        }

        /// <summary>Writes an object, text, a flag, a time, a point, a list or a whole number.</summary>
        public static void Write(TextWriter output, object value)
        {
            if (value is SnapshotLine)
            {
                WriteList(output, '{', ((SnapshotLine)value).members, '}');
            }
            else if (value is string)
            {
                WriteText(output, (string)value);
            }
            else if (value is bool)
            {
                output.Write((bool)value ? "true" : "false");
            }
            else if (value is DateTime)
            {
                WriteText(output, ((DateTime)value).ToString("s", CultureInfo.InvariantCulture) + "Z");
            }
            else if (value is Point3D)
            {
                var point = (Point3D)value;
                Write(output, new[] { point.X, point.Y, point.Z });
            }
            else if (value is IEnumerable)
            {
                WriteList(output, '[', (IEnumerable)value, ']');
            }
            else
            {
                output.Write(((IFormattable)value).ToString("D", CultureInfo.InvariantCulture));
            }
        }

        private static void WriteList(TextWriter output, char open, IEnumerable values, char close)
        {
            var count = 0;
            output.Write(open);
            foreach (var value in values)
            {
                if (count++ > 0)
                {
                    output.Write(open == '{' && count % 2 == 0 ? ':' : ',');
                }

                Write(output, value);
            }

            output.Write(close);
        }

        private static void WriteText(TextWriter output, string text)
        {
            output.Write('"');
            foreach (var letter in text)
            {
                if (letter < ' ' || letter == '"' || letter == '\\')
                {
                    output.Write("\\u" + ((int)letter).ToString("x4", CultureInfo.InvariantCulture));
                }
                else
                {
                    output.Write(letter);
                }
            }

            output.Write('"');
        }
    }
}
