using Swb.Interop;

namespace Swb;

/// <summary>One entry of a tile table.</summary>
/// <param name="Flags">Its flags, with the bits that tiledata.mul uses.</param>
/// <param name="Height">An item's height.</param>
/// <param name="IsHoverOver">It is an item named "hover over", on which flying movers land.</param>
public readonly record struct Tile(ulong Flags, byte Height = 0, bool IsHoverOver = false);

/// <summary>
/// An entry for which the host's table gives other steps or sight than the one that bakes are made with.
/// </summary>
/// <param name="Id">Its id.</param>
/// <param name="IsLand">It is a kind of land, not of item.</param>
/// <param name="CanBeCorrected">A corrections file can remove the difference. It cannot change land, or a name.</param>
public readonly record struct TileDifference(int Id, bool IsLand, bool CanBeCorrected);

public sealed unsafe partial class Shard
{
    /// <summary>
    /// Takes the host's own tile table, for the worlds that are opened or reloaded from now on, and returns where it
    /// differs from the one that bakes are made with. If it does, worlds go without their bakes, which changes their
    /// speed and not their steps.
    /// </summary>
    /// <param name="land">At most 16,384 kinds of land, indexed by id.</param>
    /// <param name="items">At most 65,536 kinds of item, indexed by id.</param>
    public IReadOnlyList<TileDifference> SetTiles(ReadOnlySpan<Tile> land, ReadOnlySpan<Tile> items)
    {
        using var shard = Handle.Use();
        fixed (SwbTile* firstLand = ToNative(land), firstItem = ToNative(items))
        {
            Native.swb_shard_set_tiles(shard.Pointer, firstLand, (nuint)land.Length, firstItem, (nuint)items.Length)
                .Check();
        }

        var differences = List<SwbTileDifference>(&Native.swb_shard_tile_differences);
        return [.. differences.Select(tile => new TileDifference(tile.id, tile.is_land, tile.can_be_corrected))];
    }

    /// <summary>
    /// Writes the corrections that give the host's table, for bakes that are made once the shard is opened again, and
    /// returns the file's path. A file that is replaced is kept, with ".bak" added to its name.
    /// </summary>
    /// <param name="path">The file, or null for the shard's Configuration/swb-corrections.json.</param>
    public string WriteCorrections(string? path = null)
    {
        using var shard = Handle.Use();
        using var strings = new Utf8Strings();
        lock (Handle)
        {
            byte* written;
            Native.swb_shard_write_corrections(shard.Pointer, strings.Add(path), &written).Check();
            return Library.Text(written)!;
        }
    }

    private static SwbTile[] ToNative(ReadOnlySpan<Tile> tiles) => Array.ConvertAll(tiles.ToArray(), tile => new SwbTile
    {
        flags = tile.Flags,
        height = tile.Height,
        is_hover_over = Convert.ToByte(tile.IsHoverOver),
    });
}
