// What ServUO and RunUO have and ModernUO has not. With the sources of the folders Server and UOContent, this stands in
// for one of them. None of it is their code.

namespace Server
{
    public sealed record RegionRect(Region Region);

    public sealed class PooledEnumerable : List<StaticTile[]>
    {
        public void Free() => Clear();
    }

    public sealed partial class Map
    {
        public int MapID => MapIndex;

        public List<Items.BaseMulti> Multis => [.. GetMultisInSector(0, 0)];

        public List<RegionRect> RegionRects => [.. Regions.Select(region => new RegionRect(region))];

        public PooledEnumerable GetMultiTilesAt(int x, int y) => [Tiles.GetMultiTiles(x, y).ToArray()];
    }
}

namespace Server.Movement
{
    public sealed class FastMovementImpl
    {
#if SERVUO
        public bool Enabled = true;
#else
        public bool Enabled;
#endif
    }

    public static partial class Movement
    {
        public static object Impl { get; set; } = new FastMovementImpl();
    }
}

namespace Server.PathAlgorithms.FastAStar
{
    public static class FastAStarAlgorithm
    {
        public static PathAlgorithm Instance => BitmapAStarAlgorithm.Instance;
    }
}
