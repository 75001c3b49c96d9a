// What snapshots and stuck places read of a server's core. The plug-ins find the private members by their names.

namespace Server;

public interface IEntity
{
    Point3D Location { get; }

    Map Map { get; }
}

public readonly partial record struct Point3D
{
    public static Point3D Zero => default;
}

public readonly partial record struct Rectangle3D
{
    public int Width => End.X - Start.X;

    public int Height => End.Y - Start.Y;
}

public static partial class Core
{
    /// <summary>The number of Age of Shadows.</summary>
    public static int Expansion => 5;

    public static List<string> DataDirectories => [Path.Combine(BaseDirectory, "Client")];

    public static string FindDataFile(string name) => Path.Combine(DataDirectories[0], name);
}

public partial class Item : IEntity
{
    public Map Map => Map.Maps[0]!;

    public Item? Parent { get; set; }

    public bool Deleted { get; set; }

    public virtual bool OnMoveOver(Mobile mobile) => true;

    public virtual void OnDoubleClick(Mobile mobile)
    {
    }
}

public partial class Mobile
{
    public bool Deleted { get; set; }

    public bool Frozen { get; set; }

    public bool Paralyzed { get; set; }

    public Mobile? Combatant { get; set; }
}

public sealed partial class MultiComponentList
{
    public Point3D Min => new(List.Min(part => part.X), List.Min(part => part.Y), 0);

    public StaticTile[][][] Tiles =>
    [
        .. Enumerable.Range(Min.X, List.Max(part => part.X) - Min.X + 1).Select(x =>
            Enumerable.Range(Min.Y, List.Max(part => part.Y) - Min.Y + 1).Select(y => TilesAt(x, y)).ToArray()),
    ];

    private StaticTile[] TilesAt(int x, int y) =>
        [.. from part in List where (part.X, part.Y) == (x, y) select new StaticTile(part.Id, part.Z)];
}

public partial class Region
{
    public static List<Region> Regions => Map.Maps[0]!.Regions;

    public Map Map => Map.Maps[0]!;

    public string? Name { get; init; }

    public bool Dynamic { get; init; }

    public Point3D GoLocation { get; init; }

    public virtual bool AllowSpawn() => true;
}

public sealed partial class TileMatrix
{
    public FileStream MapStream { get; } = Closed("map0.mul");

    public FileStream IndexStream { get; } = Closed("staidx0.mul");

    public FileStream DataStream { get; } = Closed("statics0.mul");

    private LandTile[][][] m_LandTiles => ByColumn(Land);

    private StaticTile[][][][][] m_StaticTiles => ByColumn(Statics);

    public long FindOffset(long offset) => offset;

    /// <summary>Only its name is read, and tests change and delete these files.</summary>
    private static FileStream Closed(string name)
    {
        using var stream = File.OpenRead(Core.FindDataFile(name));
        return stream;
    }

    private T[][] ByColumn<T>(Dictionary<(int X, int Y), T> blocks) =>
    [
        .. Enumerable.Range(0, BlockWidth)
            .Select(x => Enumerable.Range(0, BlockHeight).Select(y => blocks[(x, y)]).ToArray()),
    ];
}

public sealed partial class Map
{
    private readonly Sector?[]?[] m_Sectors = new Sector[16][];

    public static Map? Internal => null;

    public Sector InvalidSector { get; } = new();

    /// <summary>Puts items on the ground, where a snapshot finds them.</summary>
    public void Place(params Item[] items)
    {
        foreach (var item in items)
        {
            SectorOf(item).Items.Add(item);
            Items.Add(item);
        }
    }

    public void Move(Item item, Point3D to)
    {
        SectorOf(item).Items.Remove(item);
        item.Location = to;
        SectorOf(item).Items.Add(item);
    }

    public IEnumerable<Mobile> GetMobilesInRange(Point3D point, int range) =>
        GetMobilesInBounds(new Rectangle2D(point.X - range, point.Y - range, 2 * range + 1, 2 * range + 1));

    private Sector SectorOf(Item item) => new Rectangle2D(0, 0, Width, Height).Contains(item.Location)
        ? (m_Sectors[item.X / 16] ??= new Sector[16])[item.Y / 16] ??= new()
        : InvalidSector;
}
