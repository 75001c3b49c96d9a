using System;
using Server;

namespace SwbPlugin
{
    /// <summary>
    /// Follows a map's land and statics, which scripts can replace or edit in place with no notice. A block is hashed
    /// each time that a search reads it, and is handed to the library when the hash is new.
    /// </summary>
    internal sealed class LiveBlocks
    {
        public const int Side = 8, Cells = Side * Side;

        /// <summary>Multiplying by this mixes a word's bits into the higher ones.</summary>
        public const ulong Mixer = 0x9E3779B97F4A7C15;

        private readonly PinnedList<SwbBlock> blocks = new PinnedList<SwbBlock>();

        /// <summary>Each block's land and then its statics.</summary>
        private readonly PinnedList<SwbMapTile> tiles = new PinnedList<SwbMapTile>();

        /// <summary>Gives a search the changed blocks of a sector. They are valid until the next call.</summary>
        public void Lend(TileMatrix map, SectorState sector, ref SwbSector answer)
        {
            blocks.Count = tiles.Count = 0;
            for (var corner = 0; corner < 4; corner++)
            {
                int column = sector.X / Side + (corner >> 1), row = sector.Y / Side + (corner & 1);
                if (column < map.BlockWidth && row < map.BlockHeight)
                {
                    var land = map.GetLandBlock(column, row);
                    var cells = map.GetStaticBlock(column, row);
                    var hash = Host.Hash(land);
                    hash = cells == map.EmptyStaticBlock ? hash : Hash(hash, cells);
                    hash = Math.Max(hash, 1);
                    if (sector.BlockHashes[corner] != hash)
                    {
                        sector.BlockHashes[corner] = hash;
                        Add(column * Side, row * Side, land, cells);
                    }
                }
            }

            for (int block = 0, next = 0; block < blocks.Count; block++)
            {
                blocks.Values[block].land = tiles.AddressOf(next);
                blocks.Values[block].statics = tiles.AddressOf(next + Cells);
                next += Cells + (int)blocks.Values[block].static_count;
            }

            answer.blocks = blocks.AddressOf(0);
            answer.block_count = (IntPtr)blocks.Count;
        }

        private static ulong Hash(ulong hash, StaticTile[][][] cells)
        {
            for (var x = 0; x < cells.Length; x++)
            {
                var column = cells[x];
                for (var y = 0; y < column.Length; y++)
                {
                    var pile = column[y];
                    for (var i = 0; i < pile.Length; i++)
                    {
                        var word = (uint)((x * Side + y + 1) << 24 | (byte)pile[i].Z << 16 | pile[i].ID);
                        hash = ((hash << 29 | hash >> 35) ^ word) * Mixer;
                    }
                }
            }

            return hash;
        }

        private void Add(int blockX, int blockY, LandTile[] land, StaticTile[][][] cells)
        {
            for (var cell = 0; cell < Cells; cell++)
            {
                Add(cell, land[cell].ID, land[cell].Z);
            }

            var first = tiles.Count;
            for (var cell = 0; cell < Cells; cell++)
            {
                foreach (var tile in cells[cell % Side][cell / Side])
                {
                    Add(cell, tile.ID, tile.Z);
                }
            }

            blocks.Add(new SwbBlock { x = blockX, y = blockY, static_count = (IntPtr)(tiles.Count - first) });
        }

        private void Add(int cell, int id, int z)
        {
            tiles.Add(
                new SwbMapTile { id = (ushort)id, x = (byte)(cell % Side), y = (byte)(cell / Side), z = (sbyte)z });
        }
    }
}
