using System.Collections.Generic;
using Server;
using Server.Items;
using Server.Movement;

namespace SwbPlugin
{
    /// <summary>
    /// Follows a route a step at a time, and sees where a house or a door would refuse it. A door that a step opens or
    /// shuts moves here, and not in the game.
    /// </summary>
    internal sealed class Walk
    {
        private readonly SectorReader sectors;
        private readonly List<Door> doors = new List<Door>();
        private bool opensDoors;

        public Walk(SectorReader sectors)
        {
            this.sectors = sectors;
        }

        /// <summary>Starts afresh, among the doors of the sectors that have been read.</summary>
        public void Begin()
        {
            opensDoors = Movers.OpensDoors(sectors.Mobile);
            doors.Clear();
            doors.AddRange(sectors.Doors);
        }

        /// <summary>Takes a step that the step rule allows, and says whether a house or a door refuses it.</summary>
        public bool IsRefused(Point3D from, Point3D to)
        {
            return sectors.HasHouses && Houses.Refuse(sectors, from, to) || doors.Count > 0 && DoorsRefuse(from, to);
        }

        private bool DoorsRefuse(Point3D from, Point3D to)
        {
            var isBesideDoor = false;
            for (var i = 0; i < doors.Count; i++)
            {
                var door = doors[i];
                if (door.X == to.X && door.Y == to.Y && door.IsSealed(sectors.Mobile))
                {
                    return true;
                }

                if (opensDoors && door.Blocks(to))
                {
                    if (door.StaysPut(sectors.Mobile) || door.IsOpen && door.Swung().Blocks(from))
                    {
                        return true;
                    }

                    doors[i] = door = door.Swung();
                    OpenLinked(door);
                }

                isBesideDoor |= (uint)(door.X - from.X + 1) <= 2 && (uint)(door.Y - from.Y + 1) <= 2;
            }

            return isBesideDoor && from.X != to.X && from.Y != to.Y
                && !IsFree(from, Door.Heading(to.X - from.X, 0))
                && !IsFree(from, Door.Heading(0, to.Y - from.Y));
        }

        /// <summary>The two halves of a double door open together.</summary>
        private void OpenLinked(Door used)
        {
            var link = used.IsOpen && used.Item is BaseDoor ? ((BaseDoor)used.Item).Link : null;
            for (var i = 0; i < doors.Count; i++)
            {
                if (doors[i].Item == link && !doors[i].IsOpen)
                {
                    doors[i] = doors[i].Swung();
                }
            }
        }

        /// <summary>Whether a cell beside a diagonal step has a landing, with no door in its way.</summary>
        private bool IsFree(Point3D from, Direction side)
        {
            int x = from.X, y = from.Y, z;
            Movement.Offset(side, ref x, ref y);
            var before = MovementImpl.AlwaysIgnoreDoors;
            MovementImpl.AlwaysIgnoreDoors = true;
            var lands = Movement.CheckMovement(sectors.Mobile, sectors.Served.Map, from, side, out z);
            MovementImpl.AlwaysIgnoreDoors = before;
            foreach (var door in doors)
            {
                lands &= !(opensDoors && door.Blocks(new Point3D(x, y, z)));
            }

            return lands;
        }
    }
}
