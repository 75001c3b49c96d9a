using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Server;
using Server.Mobiles;
using Server.Multis;
using Server.Regions;

namespace SwbPlugin
{
    /// <summary>
    /// Whom a house keeps out, and from where. The server decides that in its house region's OnMoveInto and
    /// OnLocationChanged, which also send messages and move the banned. So they are never called, and this only reads.
    /// </summary>
    internal static class Houses
    {
        /// <summary>Working out a house's inside takes thousands of calls, so it is kept until the house changes.</summary>
        private static readonly ConditionalWeakTable<BaseHouse, Inside> Insides =
            new ConditionalWeakTable<BaseHouse, Inside>();

        /// <summary>Whether a house would refuse this step, or throw the mobile out after it.</summary>
        public static bool Refuse(SectorReader sectors, Point3D from, Point3D to)
        {
            var region = RegionAt(sectors, to);
            return region != null
                && (BarsEntry(region.House, sectors.Mobile) && RegionAt(sectors, from) != region
                    || BarsInside(region.House, sectors.Mobile) && region.House.IsInside(to, Movers.BodyHeight));
        }

        /// <summary>Whether a house keeps the mobile off this cell at every height, whichever way it comes.</summary>
        public static bool SealOff(SectorReader sectors, Point3D start, Point3D goal)
        {
            var region = RegionAt(sectors, goal);
            return region != null && BarsEntry(region.House, sectors.Mobile) && RegionAt(sectors, start) != region;
        }

        /// <summary>Adds the places that a house closes to a mobile.</summary>
        public static void AddBarriers(HouseRegion region, Mobile mobile, Point3D start, PinnedList<SwbBarrier> barriers)
        {
            var barsEntry = BarsEntry(region.House, mobile);
            foreach (var box in region.Area)
            {
                if (barsEntry && box.Start.X < box.End.X && box.Start.Y < box.End.Y)
                {
                    var grounds = Closed(region.House, box.Start.X, box.Start.Y, short.MinValue, Native.SWB_NO_ENTRY);
                    grounds.area.east = box.End.X - 1;
                    grounds.area.south = box.End.Y - 1;
                    barriers.Add(grounds);
                }
            }

            // A mobile that may not enter the region gets to the inside only if it starts in the region.
            if ((!barsEntry || region.Contains(start)) && BarsInside(region.House, mobile))
            {
                foreach (var barrier in InsideOf(region))
                {
                    barriers.Add(barrier);
                }
            }
        }

        /// <summary>Most sectors have no house, and that is quicker to see than which region has a point.</summary>
        private static HouseRegion RegionAt(SectorReader sectors, Point3D point)
        {
            var sector = sectors.Read(point.X, point.Y);
            for (var i = 0; sector != null && sector.Houses != null && i < sector.Houses.Count; i++)
            {
                if (sector.Houses[i].Contains(point))
                {
                    return Region.Find(point, sectors.Served.Map) as HouseRegion;
                }
            }

            return null;
        }

        private static bool IsPrivate(BaseHouse house)
        {
            return house.IsAosRules && !house.Public;
        }

        /// <summary>Whether the mobile may not step into the region, which takes in open ground and front steps.</summary>
        private static bool BarsEntry(BaseHouse house, Mobile mobile)
        {
            var creature = mobile as BaseCreature;
            return creature != null && !creature.NoHouseRestrictions
                && (creature.IsHouseSummonable
                    || !creature.Controlled && (Host.EveryHouseBarsTheWild || IsPrivate(house)));
        }

        /// <summary>Whether the mobile may not be in the building itself.</summary>
        private static bool BarsInside(BaseHouse house, Mobile mobile)
        {
            var designer = house is HouseFoundation ? ((HouseFoundation)house).Customizer : null;
            return !(mobile is BaseCreature && ((BaseCreature)mobile).NoHouseRestrictions)
                && ((IsPrivate(house) ? !house.HasAccess(mobile) : house.IsBanned(mobile))
                    || designer != null && designer != mobile
                    || house.IsCombatRestricted(mobile) && !house.IsInside(mobile.Location, Movers.BodyHeight));
        }

        private static SwbBarrier Closed(BaseHouse house, int x, int y, int bottom, uint kind)
        {
            return new SwbBarrier
            {
                serial = (uint)house.Serial.Value,
                area = new SwbArea { west = x, north = y, east = x, south = y },
                bottom = (short)bottom,
                top = short.MaxValue,
                kind = kind,
                closed_to = Movers.KeptOut,
            };
        }

        private static List<SwbBarrier> InsideOf(HouseRegion region)
        {
            var house = region.House;
            var known = Insides.GetValue(house, unknown => new Inside());
            if (known.Region == region && known.Shape.Matches(house))
            {
                return known.Barriers;
            }

            known.Barriers.Clear();
            foreach (var box in region.Area)
            {
                for (var y = box.Start.Y; y < box.End.Y; y++)
                {
                    for (var x = box.Start.X; x < box.End.X; x++)
                    {
                        var bottom = LowestInside(house, x, y);
                        if (bottom < Region.MaxZ)
                        {
                            Append(known.Barriers, Closed(house, x, y, bottom, Native.SWB_FORBIDDEN));
                        }
                    }
                }
            }

            known.Region = region;
            known.Shape = new Placement(house);
            return known.Barriers;
        }

        /// <summary>A cell is inside from some height upward. If it never is, this gives the top of all regions.</summary>
        private static int LowestInside(BaseHouse house, int x, int y)
        {
            int low = Region.MinZ, high = Region.MaxZ;
            while (low < high)
            {
                var middle = (low + high) >> 1;
                if (house.IsInside(new Point3D(x, y, middle), Movers.BodyHeight))
                {
                    high = middle;
                }
                else
                {
                    low = middle + 1;
                }
            }

            return low;
        }

        /// <summary>Adds one cell's barrier, by making the last one longer if it ends just west of the cell.</summary>
        private static void Append(List<SwbBarrier> barriers, SwbBarrier cell)
        {
            if (barriers.Count > 0)
            {
                var last = barriers[barriers.Count - 1];
                if (last.area.east + 1 == cell.area.west && last.area.north == cell.area.north
                    && last.bottom == cell.bottom)
                {
                    cell.area.west = last.area.west;
                    barriers.RemoveAt(barriers.Count - 1);
                }
            }

            barriers.Add(cell);
        }

        private sealed class Inside
        {
            public readonly List<SwbBarrier> Barriers = new List<SwbBarrier>();
            public HouseRegion Region;
            public Placement Shape;
        }
    }
}
