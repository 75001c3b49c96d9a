using System.Runtime.CompilerServices;
using Server;
using Server.Mobiles;
using Server.Multis;
using Server.Regions;

namespace Swb.ModernUO;

/// <summary>
/// Whom a house keeps out, and from where. The server decides that in its house region's OnMoveInto and
/// OnLocationChanged, which also send messages and move the banned. So they are never called, and this only reads.
/// </summary>
internal static class Houses
{
    private const int BodyHeight = 16;

    /// <summary>Working out a house's inside takes thousands of calls, so it is kept until the house changes.</summary>
    private static readonly ConditionalWeakTable<BaseHouse, Inside> Insides = [];

    /// <summary>Whether a house would refuse this step, or throw the mobile out after it.</summary>
    public static bool Refuse(Mobile mobile, Map map, Point3D from, Point3D to) =>
        RegionAt(map, to) is { House: var house } region
        && (BarsEntry(house, mobile) && RegionAt(map, from) != region
            || BarsInside(house, mobile) && house.IsInside(to, BodyHeight));

    /// <summary>Whether a house keeps the mobile off this cell at every height, whichever way it comes.</summary>
    public static bool SealOff(Mobile mobile, Map map, Point3D start, Point3D goal) =>
        RegionAt(map, goal) is { } region && BarsEntry(region.House, mobile) && RegionAt(map, start) != region;

    /// <summary>Adds the places that houses close to a mobile, in the sector whose north-west cell is (x, y).</summary>
    public static void AddBarriers(Mobile mobile, Map map, Point3D start, int x, int y, SectorContents contents)
    {
        foreach (var candidate in map.GetSector(x, y).Regions)
        {
            if (candidate is not HouseRegion { House: var house } region)
            {
                continue;
            }

            var barsEntry = BarsEntry(house, mobile);
            foreach (var box in barsEntry ? region.Area : [])
            {
                if (box.Start.X < box.End.X && box.Start.Y < box.End.Y)
                {
                    var area = new Area(box.Start.X, box.Start.Y, box.End.X - 1, box.End.Y - 1);
                    contents.AddBarrier(Closed(house, area, short.MinValue, BarrierKind.NoEntry));
                }
            }

            // A mobile that may not enter the region gets to the inside only if it starts in the region.
            if (BarsInside(house, mobile) && (!barsEntry || region.Contains(start)))
            {
                foreach (var barrier in InsideOf(region))
                {
                    contents.AddBarrier(barrier);
                }
            }
        }
    }

    /// <summary>Most sectors have no house, and that is quicker to see than which region has a point.</summary>
    private static HouseRegion? RegionAt(Map map, Point3D point)
    {
        foreach (var region in map.GetSector(point.X, point.Y).Regions)
        {
            if (region is HouseRegion && region.Contains(point))
            {
                return Server.Region.Find(point, map) as HouseRegion;
            }
        }

        return null;
    }

    private static bool IsPrivate(BaseHouse house) => house.IsAosRules && !house.Public;

    /// <summary>Whether the mobile may not step into the region, which takes in open ground and front steps.</summary>
    private static bool BarsEntry(BaseHouse house, Mobile mobile) =>
        mobile is BaseCreature { NoHouseRestrictions: false } creature
        && (creature.IsHouseSummonable || !creature.Controlled && IsPrivate(house));

    /// <summary>Whether the mobile may not be in the building itself.</summary>
    private static bool BarsInside(BaseHouse house, Mobile mobile) =>
        mobile is not BaseCreature { NoHouseRestrictions: true }
        && ((IsPrivate(house) ? !house.HasAccess(mobile) : house.IsBanned(mobile))
            || house is HouseFoundation { Customizer: { } designer } && designer != mobile
            || house.IsCombatRestricted(mobile) && !house.IsInside(mobile.Location, BodyHeight));

    private static SceneBarrier Closed(BaseHouse house, Area area, short bottom, BarrierKind kind) =>
        new(house.Serial.Value, area, bottom, short.MaxValue, kind, Movers.KeptOut);

    private static List<SceneBarrier> InsideOf(HouseRegion region)
    {
        var (house, shape) = (region.House, Placement.Of(region.House));
        if (Insides.TryGetValue(house, out var known) && known.Shape == shape && known.Region == region)
        {
            return known.Barriers;
        }

        List<SceneBarrier> barriers = [];
        foreach (var box in region.Area)
        {
            for (var y = box.Start.Y; y < box.End.Y; y++)
            {
                for (var x = box.Start.X; x < box.End.X; x++)
                {
                    if (LowestInside(house, x, y) is { } bottom)
                    {
                        Append(barriers, Closed(house, new Area(x, y, x, y), bottom, BarrierKind.Forbidden));
                    }
                }
            }
        }

        Insides.AddOrUpdate(house, new Inside(region, shape, barriers));
        return barriers;
    }

    /// <summary>A cell is inside from some height upward, or not at all.</summary>
    private static short? LowestInside(BaseHouse house, int x, int y)
    {
        var (low, high) = (Server.Region.MinZ, Server.Region.MaxZ);
        while (low < high)
        {
            var middle = (low + high) >> 1;
            (low, high) = house.IsInside(new Point3D(x, y, middle), BodyHeight) ? (low, middle) : (middle + 1, high);
        }

        return low < Server.Region.MaxZ ? (short)low : null;
    }

    /// <summary>Adds one cell's barrier, by making the last one longer if it ends just west of the cell.</summary>
    private static void Append(List<SceneBarrier> barriers, SceneBarrier cell)
    {
        if (barriers is [.., var last]
            && (last.Area.East + 1, last.Area.North, last.Bottom) == (cell.Area.West, cell.Area.North, cell.Bottom))
        {
            barriers[^1] = last with { Area = last.Area with { East = cell.Area.East } };
        }
        else
        {
            barriers.Add(cell);
        }
    }

    private sealed record Inside(HouseRegion Region, Placement Shape, List<SceneBarrier> Barriers);
}
