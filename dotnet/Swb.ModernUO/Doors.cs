using System.Runtime.InteropServices;
using Server;
using Server.Items;
using Server.Mobiles;
using Server.Movement;
using ServerDirection = Server.Direction;

namespace Swb.ModernUO;

/// <summary>
/// The doors near a route, as a creature that opens doors meets them. A plain search lets it pass all that looks like a
/// door. Its AI does less: it uses only a real door that is not locked, and only on the cell that it steps onto. That
/// door then swings onto a cell beside the doorway, and cannot swing back while someone is in the doorway.
/// </summary>
internal sealed class Doors
{
    private const int BodyHeight = 16;

    private readonly List<Door> doors = [];

    /// <summary>Whether it gets through doors by opening them. A ghost goes through them shut, locked or not.</summary>
    public static bool AreOpenedBy(Mobile mobile) =>
        mobile is BaseCreature { CanOpenDoors: true } && !Movers.IsGhostly(mobile);

    public void Clear() => doors.Clear();

    /// <summary>Takes the doors of an area, in place of any others.</summary>
    public void Gather(Map map, Rectangle2D bounds)
    {
        doors.Clear();
        foreach (var item in map.GetItemsInBounds(bounds))
        {
            Notice(item, item.ItemID, LiveTiles.FlagsOf(item));
        }
    }

    /// <summary>Keeps an item if the step rule takes it for a door.</summary>
    public void Notice(Item item, int id, TileFlag flags)
    {
        if ((flags & (TileFlag.Impassable | TileFlag.Surface)) != 0
            && ((flags & TileFlag.Door) != 0 || id is 0x692 or 0x6F5 or 0x6F6 or 0x846 or 0x873))
        {
            doors.Add(new Door(item, item.Location, item is BaseDoor { Open: true }));
        }
    }

    /// <summary>Adds what the doors close to a creature.</summary>
    public void AddBarriers(Mobile mobile, SectorContents contents)
    {
        foreach (var door in doors)
        {
            var staysPut = StaysPut(door.Item, mobile);
            var (open, shut) = door.IsOpen ? (door, door.Swung()) : (door.Swung(), door);
            var (dx, dy) = (open.At.X - shut.At.X, open.At.Y - shut.At.Y);
            contents.AddBarrier(door.Barrier(staysPut ? Directions.All : Directions.None));
            if (!staysPut && Math.Max(Math.Abs(dx), Math.Abs(dy)) == 1)
            {
                contents.AddBarrier(open.Barrier((Directions)(1 << (int)Heading(dx, dy))));
            }
        }
    }

    /// <summary>
    /// Whether a door would refuse the next step of a route. A door that the step opens or shuts moves in this list,
    /// and not in the game.
    /// </summary>
    public bool Refuse(Mobile mobile, Map map, Point3D from, Point3D to)
    {
        var isBesideDoor = false;
        foreach (ref var door in CollectionsMarshal.AsSpan(doors))
        {
            if (door.Blocks(to))
            {
                if (StaysPut(door.Item, mobile) || door.IsOpen && door.Swung().Blocks(from))
                {
                    return true;
                }

                door = door.Swung();
                OpenLinked(door);
            }

            isBesideDoor |= Math.Abs(door.At.X - from.X) <= 1 && Math.Abs(door.At.Y - from.Y) <= 1;
        }

        return isBesideDoor && from.X != to.X && from.Y != to.Y
            && !IsFree(mobile, map, from, Heading(to.X - from.X, 0))
            && !IsFree(mobile, map, from, Heading(0, to.Y - from.Y));
    }

    private static bool StaysPut(Item item, Mobile mobile) =>
        item is not BaseDoor door
        || door.Locked && door.UseLocks()
        || door is BaseHouseDoor houseDoor && !houseDoor.CheckAccess(mobile)
        || door.Open && !door.IsFreeToClose();

    private static ServerDirection Heading(int dx, int dy) => (ServerDirection)(dx switch
    {
        > 0 => 2 + dy,
        < 0 => 6 - dy,
        _ => 2 + 2 * dy,
    });

    /// <summary>The two halves of a double door open together.</summary>
    private void OpenLinked(Door used)
    {
        foreach (ref var other in CollectionsMarshal.AsSpan(doors))
        {
            if (used is { IsOpen: true, Item: BaseDoor real } && other.Item == real.Link && !other.IsOpen)
            {
                other = other.Swung();
            }
        }
    }

    /// <summary>Whether a cell beside a diagonal step has a landing, with no door in its way.</summary>
    private bool IsFree(Mobile mobile, Map map, Point3D from, ServerDirection side)
    {
        var (x, y, before) = (from.X, from.Y, MovementImpl.AlwaysIgnoreDoors);
        Movement.Offset(side, ref x, ref y);
        MovementImpl.AlwaysIgnoreDoors = true;
        var lands = Movement.CheckMovement(mobile, map, from, side, out var z);
        MovementImpl.AlwaysIgnoreDoors = before;
        foreach (var door in doors)
        {
            lands &= !door.Blocks(new Point3D(x, y, z));
        }

        return lands;
    }

    private readonly record struct Door(Item Item, Point3D At, bool IsOpen)
    {
        /// <summary>The lowest landing at which a body would overlap it.</summary>
        private int Bottom => At.Z - BodyHeight + 1;

        private int Top => At.Z + Item.ItemData.CalcHeight - 1;

        public bool Blocks(Point3D feet) => feet.X == At.X && feet.Y == At.Y && Bottom <= feet.Z && feet.Z <= Top;

        /// <summary>The same door after someone has used it.</summary>
        public Door Swung()
        {
            var (offset, sign) = ((Item as BaseDoor)?.Offset ?? default, IsOpen ? -1 : 1);
            var at = new Point3D(At.X + sign * offset.X, At.Y + sign * offset.Y, At.Z + sign * offset.Z);
            return new Door(Item, at, !IsOpen);
        }

        public SceneBarrier Barrier(Directions refused)
        {
            var cell = new Area(At.X, At.Y, At.X, At.Y);
            return new(Item.Serial.Value, cell, (short)Bottom, (short)Top, BarrierKind.Solid, Movers.KeptOut)
            {
                Ways = refused,
            };
        }
    }
}
