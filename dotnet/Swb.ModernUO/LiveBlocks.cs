using System.Numerics;
using System.Runtime.InteropServices;
using Server;

namespace Swb.ModernUO;

/// <summary>
/// Follows a map's land and statics, which scripts can replace or edit in place with no notice. A block is hashed each
/// time that a search reads it, and is handed to the library when the hash is new. The library keeps only those blocks
/// that differ from the client files.
/// </summary>
internal sealed class LiveBlocks(TileMatrix tiles)
{
    private const int Side = 8;

    /// <summary>Each block's hash when it was last handed over, column by column. A hash is never 0.</summary>
    private readonly ulong[] hashes = new ulong[tiles.BlockWidth * tiles.BlockHeight];
    private readonly List<MapTile> statics = [];

    /// <summary>Adds the changed blocks of the sector whose north-west cell is (x, y).</summary>
    public void Read(int x, int y, SectorContents contents)
    {
        for (var column = x / Side; column < Math.Min(x / Side + 2, tiles.BlockWidth); column++)
        {
            for (var row = y / Side; row < Math.Min(y / Side + 2, tiles.BlockHeight); row++)
            {
                var (land, cells) = (tiles.GetLandBlock(column, row), tiles.GetStaticBlock(column, row));
                var hash = Hash(land, cells == tiles.EmptyStaticBlock ? [] : cells);
                ref var known = ref hashes[column * tiles.BlockHeight + row];
                if (known != hash)
                {
                    known = hash;
                    Add(column * Side, row * Side, land, cells, contents);
                }
            }
        }
    }

    /// <summary>Has every block handed over again, for when the library may not have taken the last ones.</summary>
    public void Forget() => Array.Clear(hashes);

    private static ulong Hash(LandTile[] land, StaticTile[][][] cells)
    {
        // Three hashes side by side, since the processor can work on them at once.
        var (first, second, third) = (0UL, 0UL, 0UL);
        var words = MemoryMarshal.Cast<LandTile, ulong>(land.AsSpan(0, Side * Side));
        for (var i = 0; i + 2 < words.Length; i += 3)
        {
            (first, second, third) = (Mix(first, words[i]), Mix(second, words[i + 1]), Mix(third, words[i + 2]));
        }

        var hash = Mix(Mix(Mix(1, first), second), third);
        for (var x = 0; x < cells.Length; x++)
        {
            var column = cells[x];
            for (var y = 0; y < column.Length; y++)
            {
                foreach (ref readonly var tile in column[y].AsSpan())
                {
                    hash = Mix(hash, (uint)((x * Side + y) << 24 | (byte)tile.Z << 16 | tile.ID) + 1UL);
                }
            }
        }

        return Math.Max(hash, 1);
    }

    private static ulong Mix(ulong hash, ulong word) =>
        (BitOperations.RotateLeft(hash, 29) ^ word) * 0x9E37_79B9_7F4A_7C15;

    private void Add(int blockX, int blockY, LandTile[] land, StaticTile[][][] cells, SectorContents contents)
    {
        Span<MapTile> ground = stackalloc MapTile[Side * Side];
        statics.Clear();
        for (var cell = 0; cell < ground.Length; cell++)
        {
            var (x, y) = ((byte)(cell % Side), (byte)(cell / Side));
            ground[cell] = new MapTile((ushort)land[cell].ID, x, y, (sbyte)land[cell].Z);
            foreach (var tile in cells[x][y])
            {
                statics.Add(new MapTile((ushort)tile.ID, x, y, (sbyte)tile.Z));
            }
        }

        contents.AddBlock(blockX, blockY, ground, CollectionsMarshal.AsSpan(statics));
    }
}
