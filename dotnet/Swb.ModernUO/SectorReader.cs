using System.Runtime.InteropServices;
using Server;
using Server.Items;

namespace Swb.ModernUO;

/// <summary>Reads a map's sectors when a search asks, since the server has no event for most changes to them.</summary>
internal sealed class SectorReader(Map map) : ISectorReader
{
    private const int Side = SectorContents.Side;

    /// <summary>Any other item has no part in a step.</summary>
    private const TileFlag AffectsSteps = TileFlag.Impassable | TileFlag.Surface | TileFlag.Wet;

    private readonly Dictionary<(int X, int Y), (Placement[] Placements, Design Design)> built = [];
    private readonly List<Placement> placements = [];
    private readonly List<Part> parts = [];
    private readonly Doors near = new();

    public LiveBlocks Blocks { get; } = new(map.Tiles);

    /// <summary>The doors in the sectors that the present search has read.</summary>
    public Doors Doors { get; } = new();

    /// <summary>Whose barriers to list, and where its route starts; null for a search that ignores them.</summary>
    public (Mobile Mobile, Point3D Start)? Barred { get; set; }

    public void Read(int x, int y, SectorContents contents)
    {
        Blocks.Read(x, y, contents);
        if (ReadMultis(x, y) is { } design)
        {
            contents.AddMulti(design, new Position(x, y, 0));
        }

        var bounds = new Rectangle2D(x, y, Side, Side);
        foreach (var item in map.GetItemsInBounds(bounds))
        {
            var (id, flags) = (item.ItemID, LiveTiles.FlagsOf(item));
            if ((flags & AffectsSteps) != 0)
            {
                var at = item.Location.ToPosition();
                contents.AddItem(new SceneItem(item.Serial.Value, (ushort)id, at, item.Movable));
                Doors.Notice(item, id, flags);
            }
        }

        foreach (var mobile in map.GetMobilesInBounds(bounds))
        {
            var at = mobile.Location.ToPosition();
            contents.AddMobile(new SceneMobile(mobile.Serial.Value, at, Movers.StateOf(mobile)));
        }

        if (Barred is var (barred, start))
        {
            Houses.AddBarriers(barred, map, start, x, y, contents);
            if (Doors.AreOpenedBy(barred))
            {
                // A door in the next sector can swing into this one.
                near.Gather(map, new Rectangle2D(x - 1, y - 1, Side + 2, Side + 2));
                near.AddBarriers(barred, contents);
            }
        }
    }

    /// <summary>
    /// The parts of all the sector's multis as one design, which is made again whenever one of them changes.
    /// </summary>
    /// <remarks>
    /// The parts come from the call that the server's step rule uses, and not from each multi's own list. Where the
    /// rectangles of two multis overlap, that call misses some parts of the second, and a route must miss them too.
    /// </remarks>
    private Design? ReadMultis(int x, int y)
    {
        placements.Clear();
        foreach (var multi in map.GetMultisInSector(x, y))
        {
            placements.Add(Placement.Of(multi));
        }

        if (placements.Count == 0)
        {
            if (built.Remove((x, y), out var gone))
            {
                gone.Design.Dispose();
            }

            return null;
        }

        if (built.TryGetValue((x, y), out var last)
            && CollectionsMarshal.AsSpan(placements).SequenceEqual(last.Placements))
        {
            return last.Design;
        }

        parts.Clear();
        for (short dy = 0; dy < Side && y + dy < map.Height; dy++)
        {
            for (short dx = 0; dx < Side && x + dx < map.Width; dx++)
            {
                foreach (var tile in map.Tiles.GetMultiTiles(x + dx, y + dy))
                {
                    parts.Add(new Part((ushort)tile.ID, dx, dy, (short)tile.Z));
                }
            }
        }

        var design = new Design(CollectionsMarshal.AsSpan(parts));
        built[(x, y)] = ([.. placements], design);
        last.Design?.Dispose();
        return design;
    }
}

/// <summary>
/// All that decides where a multi's parts are. Turning a boat or committing a design gives a multi other components,
/// and adding or removing one part in place gives them another list.
/// </summary>
internal readonly record struct Placement(Position Position, MultiComponentList Components, MultiTileEntry[] List)
{
    public static Placement Of(BaseMulti multi)
    {
        var components = multi.Components;
        return new Placement(multi.Location.ToPosition(), components, components.List);
    }
}
