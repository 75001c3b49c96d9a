using Server;
using Server.Items;

namespace Swb.ModernUO;

/// <summary>A copy of the server's tile table, which scripts and staff can change at any time.</summary>
internal sealed class LiveTiles
{
    public Tile[] Land { get; } = new Tile[0x4000];

    public Tile[] Items { get; } = new Tile[0x10000];

    /// <summary>An item's flags, or none if the step rule passes it over.</summary>
    public static TileFlag FlagsOf(Item item) =>
        item.ItemID is var id && id <= TileData.MaxItemValue && item is not BaseMulti
            ? TileData.ItemTable[id].Flags
            : TileFlag.None;

    /// <summary>Copies the table again, and says whether it has changed.</summary>
    public bool Refresh()
    {
        var hasChanged = false;
        var (land, lastLand) = (TileData.LandTable, TileData.MaxLandValue);
        var (items, lastItem) = (TileData.ItemTable, TileData.MaxItemValue);
        for (var id = 0; id < Land.Length; id++)
        {
            hasChanged |= Set(ref Land[id], new Tile((ulong)land[id & lastLand].Flags));
        }

        for (var id = 0; id < Items.Length; id++)
        {
            ref var item = ref items[id & lastItem];
            var isHoverOver = string.Equals(item.Name, "hover over", StringComparison.OrdinalIgnoreCase);
            hasChanged |= Set(ref Items[id], new Tile((ulong)item.Flags, (byte)item.Height, isHoverOver));
        }

        return hasChanged;
    }

    private static bool Set(ref Tile copy, Tile live)
    {
        var differs = copy != live;
        copy = live;
        return differs;
    }
}
