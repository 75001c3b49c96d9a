using System.Runtime.InteropServices;
using Server.Items;

namespace Server;

public enum Direction : byte { North, Right, East, Down, South, Left, West, Up }

public interface IPoint3D
{
    Point3D Point { get; }
}

public readonly partial record struct Point3D(int X, int Y, int Z) : IPoint3D
{
    public Point3D(IPoint3D other) : this(other.Point.X, other.Point.Y, other.Point.Z)
    {
    }

    Point3D IPoint3D.Point => this;
}

public readonly record struct Rectangle2D(int X, int Y, int Width, int Height)
{
    public bool Contains(Point3D point) => (uint)(point.X - X) < Width && (uint)(point.Y - Y) < Height;
}

[Flags]
public enum TileFlag : ulong
{
    None = 0, Impassable = 0x40, Wet = 0x80, Surface = 0x200, Container = 0x20_0000, Door = 0x2000_0000,
}

public readonly record struct ItemData(TileFlag Flags, int Height = 0, string? Name = null)
{
    public int CalcHeight => Height;
}

public static class TileData
{
    public const int MaxLandValue = 0x3FFF;
    public const int MaxItemValue = 0xFFFF;

    public static ItemData[] LandTable { get; } = new ItemData[MaxLandValue + 1];

    public static ItemData[] ItemTable { get; } = new ItemData[MaxItemValue + 1];
}

public readonly record struct StaticTile(int ID, int Z);

[StructLayout(LayoutKind.Sequential, Pack = 1)]
public readonly record struct LandTile(short ID, sbyte Z);

public readonly partial record struct Rectangle3D(Point3D Start, Point3D End);

public partial class Region
{
    public const int MinZ = -128, MaxZ = 128;

    public required Rectangle3D[] Area { get; init; }

    public static Region? Find(Point3D point, Map map) => map.Regions.Find(region => region.Contains(point));

    public bool Contains(Point3D at) =>
        Area.Any(box => box.Start.X <= at.X && at.X < box.End.X && box.Start.Y <= at.Y && at.Y < box.End.Y);
}

/// <summary>A map's land and statics, which the tests fill in and can then change as a script does.</summary>
public sealed partial class TileMatrix(Map map)
{
    public ulong MapFilesFingerprint { get; set; }

    public int BlockWidth => map.Width / 8;

    public int BlockHeight => map.Height / 8;

    public StaticTile[][][] EmptyStaticBlock { get; } = [];

    public Dictionary<(int X, int Y), LandTile[]> Land { get; } = [];

    public Dictionary<(int X, int Y), StaticTile[][][]> Statics { get; } = [];

    public List<(int X, int Y)> LandReads { get; } = [];

    public LandTile[] GetLandBlock(int x, int y)
    {
        LandReads.Add((x, y));
        return Land[(x, y)];
    }

    public StaticTile[][][] GetStaticBlock(int x, int y) => Statics[(x, y)];

    public IEnumerable<StaticTile> GetMultiTiles(int x, int y) =>
        from multi in map.GetMultisInSector(x, y)
        from part in multi.Components.List
        where (multi.Location.X + part.X, multi.Location.Y + part.Y) == (x, y)
        select new StaticTile(part.Id, multi.Location.Z + part.Z);
}

public sealed partial class Map
{
    public static Map?[] Maps { get; } = new Map[256];

    public static Map? TerMur => Maps[5];

    public required string Name { get; init; }

    public int MapIndex { get; init; }

    public int Width { get; init; }

    public int Height { get; init; }

    public TileMatrix Tiles => field ??= new TileMatrix(this);

    public List<Region> Regions { get; } = [];

    public List<Item> Items { get; } = [];

    public List<Mobile> Mobiles { get; } = [];

    public ItemBoundsEnumerable<Item> GetItemsInBounds(Rectangle2D bounds) =>
        [.. Items.Where(item => bounds.Contains(item.Location))];

    public MobileBoundsEnumerable<Mobile> GetMobilesInBounds(Rectangle2D bounds) =>
        [.. Mobiles.Where(mobile => bounds.Contains(mobile.Location))];

    /// <summary>Every multi of the map counts as being in every sector.</summary>
    public IEnumerable<BaseMulti> GetMultisInSector(int x, int y) => Items.OfType<BaseMulti>();

    /// <summary>So does every region.</summary>
    public Map GetSector(int x, int y) => this;

    public sealed class ItemBoundsEnumerable<T> : List<T>;

    public sealed class MobileBoundsEnumerable<T> : List<T>;
}
