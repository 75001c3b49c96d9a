using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using Server;
using Server.Items;

namespace SwbPlugin
{
    /// <summary>
    /// The items that affect steps or sight. They are nearly all of a snapshot, so they are plain values in pages,
    /// which gives the garbage collector little to do.
    /// </summary>
    internal sealed class SnapshotItems
    {
        private const uint Impassable = 0x40, Wet = 0x80, Surface = 0x200, Window = 0x1000, NoShoot = 0x2000;

        /// <summary>A larger page would count as a large object, which can start a full collection.</summary>
        private const int PageLength = 1024;

        private readonly List<Copied[]> pages = new List<Copied[]>();

        public int Count { get; private set; }

        /// <summary>Copies an item on the ground, if it counts. One that is added twice is written once.</summary>
        public void Add(Item item)
        {
            var door = item as BaseDoor;
            var id = item.ItemID;
            var at = item.Location;
            if (door != null && door.Open)
            {
                id = SnapshotMembers.Need<int>(door, "ClosedId|ClosedID");
                at = new Point3D(at.X - door.Offset.X, at.Y - door.Offset.Y, at.Z - door.Offset.Z);
            }

            var flags = id < 0 || id > TileData.MaxItemValue ? 0 : unchecked((uint)TileData.ItemTable[id].Flags);
            if ((flags & (Impassable | Wet | Surface | Window | NoShoot)) == 0)
            {
                return;
            }

            if (Count == pages.Count * PageLength)
            {
                pages.Add(new Copied[PageLength]);
            }

            pages[Count / PageLength][Count % PageLength] = new Copied
            {
                Serial = SnapshotLine.SerialOf(item),
                Class = item.GetType(),
                At = at,
                Id = (ushort)id,
                Map = (byte)item.Map.MapIndex,
                IsMovable = item.Movable,
                IsHidden = !item.Visible,

                // Nothing opens an item that only looks like a door.
                IsLocked = door != null ? IsLocked(door) : Door.IsTakenForOne(id, TileData.ItemTable[id].Flags),
            };
            Count++;
        }

        public void WriteTo(TextWriter output)
        {
            var written = new Dictionary<uint, bool>(Count);
            for (var i = 0; i < Count; i++)
            {
                var item = pages[i / PageLength][i % PageLength];
                if (written.ContainsKey(item.Serial))
                {
                    continue;
                }

                written[item.Serial] = true;
                output.Write("{\"kind\":\"item\",\"class\":");
                SnapshotLine.Write(output, item.Class.Name);
                Write(output, ",\"serial\":", item.Serial);
                Write(output, ",\"map\":", item.Map);
                Write(output, ",\"id\":", item.Id);
                Write(output, ",\"at\":[", item.At.X);
                Write(output, ",", item.At.Y);
                Write(output, ",", item.At.Z);
                output.Write(item.IsMovable ? "],\"movable\":true" : "]");
                output.Write(item.IsHidden ? ",\"hidden\":true" : "");
                output.Write(item.IsLocked ? ",\"locked\":true}\n" : "}\n");
            }
        }

        private static void Write(TextWriter output, string before, long number)
        {
            output.Write(before);
            output.Write(number.ToString(CultureInfo.InvariantCulture));
        }

        /// <summary>Under AOS rules a house's door uses no lock, but a level of access.</summary>
        private static bool IsLocked(BaseDoor door)
        {
            var level = door is BaseHouseDoor ? SnapshotMembers.Get(door, "Level") : null;
            var isRestricted = level != null && level.ToString() != "Anyone";
            return (door.Locked || isRestricted) && (door.UseLocks() ? door.Locked : isRestricted);
        }

        private struct Copied
        {
            public Type Class;
            public uint Serial;
            public Point3D At;
            public ushort Id;
            public byte Map;
            public bool IsMovable, IsHidden, IsLocked;
        }
    }
}
