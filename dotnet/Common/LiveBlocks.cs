using System;
using System.Collections.Generic;
using Server;

namespace SwbPlugin
{
    /// <summary>
    /// Follows a map's land and statics, which scripts can replace or edit in place with no notice. A block is hashed
    /// when a search reads it, and is handed to the library if a hash is new.
    /// </summary>
    /// <remarks>
    /// On old runtimes that takes longer than the search. So a request may trust the sectors that were hashed in the last
    /// few seconds, and then confirm only what its answer rests on: the cells of a route, or all of them if there is no
    /// way. A route can then be walked, and none is missed. Only a new shortcut may be seen late.
    /// </remarks>
    internal sealed class LiveBlocks
    {
        public const int Side = 8, Cells = Side * Side;

        /// <summary>Multiplying by this mixes a word's bits into the higher ones.</summary>
        public const ulong Mixer = 0x9E3779B97F4A7C15;

        /// <summary>A block is hashed in parts: the statics of each column of cells, and then its land.</summary>
        private const int LandPart = Side, Parts = Side + 1, SectorBlocks = 4;

        private const int TrustedSeconds = 10;

        private readonly PinnedList<SwbBlock> blocks = new PinnedList<SwbBlock>();

        /// <summary>Each block's land and then its statics.</summary>
        private readonly PinnedList<SwbMapTile> tiles = new PinnedList<SwbMapTile>();
        private readonly List<SectorState> trusted = new List<SectorState>();
        private ServedMap served;
        private TileMatrix map;
        private bool mayTrust;
        private long seconds;

        public void CountSecond()
        {
            seconds++;
        }

        public void Begin(ServedMap next, bool trustsRecentHashes)
        {
            served = next;
            map = next.Map.Tiles;
            mayTrust = trustsRecentHashes;
            trusted.Clear();
        }

        /// <summary>Gives a search the changed blocks of a sector. They are valid until the next call.</summary>
        public void Lend(SectorState sector, ref SwbSector answer)
        {
            if (mayTrust && seconds < sector.TrustedUntil)
            {
                sector.Unconfirmed = ulong.MaxValue;
                trusted.Add(sector);
                return;
            }

            var isNew = sector.TrustedUntil == 0;
            sector.Hashes = sector.Hashes ?? new uint[SectorBlocks * Parts];
            sector.Unconfirmed = 0;
            sector.TrustedUntil = seconds + TrustedSeconds;
            blocks.Count = tiles.Count = 0;
            for (var block = 0; block < SectorBlocks; block++)
            {
                int column = ColumnOf(sector, block), row = RowOf(sector, block);
                if (IsOnMap(column, row) && (Rehash(sector, block) || isNew))
                {
                    Add(column * Side, row * Side, map.GetLandBlock(column, row), map.GetStaticBlock(column, row));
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

        /// <summary>Whether every sector that the request has trusted is as the library has it.</summary>
        public bool ConfirmAll()
        {
            foreach (var sector in trusted)
            {
                for (var block = 0; block < SectorBlocks; block++)
                {
                    if (IsOnMap(ColumnOf(sector, block), RowOf(sector, block)) && Rehash(sector, block))
                    {
                        sector.TrustedUntil = 0;
                        return false;
                    }
                }

                sector.TrustedUntil = seconds + TrustedSeconds;
            }

            return true;
        }

        /// <summary>Whether the cells of a route, and those beside its diagonal steps, are as the library has them.</summary>
        public bool Confirm(Point3D start, Direction[] route)
        {
            int x = start.X, y = start.Y;
            var isSame = ConfirmCell(x, y);
            for (var step = 0; isSame && route != null && step < route.Length; step++)
            {
                int fromX = x, fromY = y;
                Server.Movement.Movement.Offset(route[step], ref x, ref y);
                isSame = ConfirmCell(x, y)
                    && (x == fromX || y == fromY || ConfirmCell(x, fromY) && ConfirmCell(fromX, y));
            }

            return isSame;
        }

        private static int ColumnOf(SectorState sector, int block)
        {
            return sector.X / Side + (block >> 1);
        }

        private static int RowOf(SectorState sector, int block)
        {
            return sector.Y / Side + (block & 1);
        }

        private static uint Hash(StaticTile[][] column)
        {
            ulong hash = 0;
            for (var y = 0; y < column.Length; y++)
            {
                var pile = column[y];
                for (var i = 0; i < pile.Length; i++)
                {
                    var word = (uint)((y + 1) << 24 | (byte)pile[i].Z << 16 | pile[i].ID);
                    hash = ((hash << 29 | hash >> 35) ^ word) * Mixer;
                }
            }

            return (uint)(hash >> 32);
        }

        private static uint Hash(LandTile[] land)
        {
            var hash = Host.Hash(land);
            return (uint)(hash >> 32 ^ hash);
        }

        private bool IsOnMap(int column, int row)
        {
            return column < map.BlockWidth && row < map.BlockHeight;
        }

        /// <summary>Keeps a block's present hashes, and says whether any is new.</summary>
        private bool Rehash(SectorState sector, int block)
        {
            int column = ColumnOf(sector, block), row = RowOf(sector, block), first = block * Parts;
            var hashes = sector.Hashes;
            var cells = map.GetStaticBlock(column, row);
            var isEmpty = cells == map.EmptyStaticBlock;
            var hash = Hash(map.GetLandBlock(column, row));
            var changes = hashes[first + LandPart] ^ hash;
            hashes[first + LandPart] = hash;
            for (var x = 0; x < Side; x++)
            {
                hash = isEmpty ? 0 : Hash(cells[x]);
                changes |= hashes[first + x] ^ hash;
                hashes[first + x] = hash;
            }

            return changes != 0;
        }

        /// <summary>A cell's ground has corners on the cells to its south and east, which may be in other blocks.</summary>
        private bool ConfirmCell(int x, int y)
        {
            const int Last = Side - 1;
            return ConfirmParts(x, y, 1u << (x & Last) | 1u << LandPart)
                && ((x & Last) < Last || ConfirmParts(x + 1, y, 1u << LandPart))
                && ((y & Last) < Last || ConfirmParts(x, y + 1, 1u << LandPart))
                && ((x & y & Last) < Last || ConfirmParts(x + 1, y + 1, 1u << LandPart));
        }

        /// <summary>Confirms some parts of a cell's block, given as a bit for each, unless that has been done.</summary>
        private bool ConfirmParts(int x, int y, uint parts)
        {
            var sector = served.SectorAt(x, y);
            var first = ((x >> 2 & 2) + (y >> 3 & 1)) * Parts;
            parts &= sector == null ? 0 : (uint)(sector.Unconfirmed >> first);
            int column = x >> 3, row = y >> 3, inBlock = x & (Side - 1);
            if (parts == 0 || !IsOnMap(column, row))
            {
                return true;
            }

            sector.Unconfirmed &= ~((ulong)parts << first);
            return (parts >> LandPart == 0 || Hash(map.GetLandBlock(column, row)) == sector.Hashes[first + LandPart])
                && ((byte)parts == 0 || Hash(map.GetStaticBlock(column, row)[inBlock]) == sector.Hashes[first + inBlock]);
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
