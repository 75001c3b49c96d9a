using System;
using Server;
using Server.Items;

namespace SwbPlugin
{
    /// <summary>
    /// A door, as a creature that opens doors meets it. A plain search lets the creature pass all that looks like a
    /// door. Its AI does less: it uses only a real door that is not locked, and only on the cell that it steps onto.
    /// That door then swings onto a cell beside the doorway, and cannot swing back while someone is in the doorway.
    /// </summary>
    internal struct Door
    {
        public readonly Item Item;
        public readonly int X, Y, Z;
        public readonly bool IsOpen;

        private const byte NoWay = 0, EveryWay = 0xFF;

        public Door(Item item) : this(item, item.X, item.Y, item.Z, item is BaseDoor && ((BaseDoor)item).Open)
        {
        }

        private Door(Item item, int x, int y, int z, bool isOpen)
        {
            Item = item;
            X = x;
            Y = y;
            Z = z;
            IsOpen = isOpen;
        }

        /// <summary>The lowest landing at which a body would overlap it.</summary>
        private int Bottom
        {
            get { return Z - Movers.BodyHeight + 1; }
        }

        private int Top
        {
            get { return Z + Item.ItemData.CalcHeight - 1; }
        }

        /// <summary>Whether the step rule takes an item for a door.</summary>
        public static bool IsTakenForOne(int id, TileFlag flags)
        {
            return (flags & (TileFlag.Impassable | TileFlag.Surface)) != 0
                && ((flags & TileFlag.Door) != 0
                    || id == 0x692 || id == 0x6F5 || id == 0x6F6 || id == 0x846 || id == 0x873);
        }

        public static Direction Heading(int dx, int dy)
        {
            return (Direction)(dx > 0 ? 2 + dy : dx < 0 ? 6 - dy : 2 + 2 * dy);
        }

        public bool Blocks(Point3D feet)
        {
            return feet.X == X && feet.Y == Y && Bottom <= feet.Z && feet.Z <= Top;
        }

        /// <summary>The same door after someone has used it.</summary>
        public Door Swung()
        {
            var offset = Item is BaseDoor ? ((BaseDoor)Item).Offset : new Point3D();
            var sign = IsOpen ? -1 : 1;
            return new Door(Item, X + sign * offset.X, Y + sign * offset.Y, Z + sign * offset.Z, !IsOpen);
        }

        public bool StaysPut(Mobile mobile)
        {
            var door = Item as BaseDoor;
            return door == null || door.Locked && door.UseLocks() || DeniesAccess(mobile)
                || door.Open && !door.IsFreeToClose();
        }

        /// <summary>
        /// Whether the step rule itself closes the door's cell to the mobile, at every height. ServUO's does so at the
        /// door of a house to which the mobile has no access.
        /// </summary>
        public bool IsSealed(Mobile mobile)
        {
            return Host.HasSealedDoors && DeniesAccess(mobile);
        }

        public void AddSeal(PinnedList<SwbBarrier> barriers)
        {
            barriers.Add(Barrier(short.MinValue, short.MaxValue, NoWay));
        }

        /// <summary>Adds what it closes to a creature that opens doors.</summary>
        public void AddBarriers(Mobile mobile, PinnedList<SwbBarrier> barriers)
        {
            var staysPut = StaysPut(mobile);
            Door open = IsOpen ? this : Swung(), shut = IsOpen ? Swung() : this;
            int dx = open.X - shut.X, dy = open.Y - shut.Y;
            barriers.Add(Barrier(Bottom, Top, staysPut ? NoWay : EveryWay));
            if (!staysPut && Math.Max(Math.Abs(dx), Math.Abs(dy)) == 1)
            {
                barriers.Add(open.Barrier(open.Bottom, open.Top, (byte)~(1 << (int)Heading(dx, dy))));
            }
        }

        private bool DeniesAccess(Mobile mobile)
        {
            return Item is BaseHouseDoor && !((BaseHouseDoor)Item).CheckAccess(mobile);
        }

        private SwbBarrier Barrier(int bottom, int top, byte openWays)
        {
            return new SwbBarrier
            {
                serial = (uint)Item.Serial.Value,
                area = new SwbArea { west = X, north = Y, east = X, south = Y },
                bottom = (short)bottom,
                top = (short)top,
                kind = Native.SWB_SOLID,
                closed_to = Movers.KeptOut,
                open_ways = openWays,
            };
        }
    }
}
