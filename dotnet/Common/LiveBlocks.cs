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
    /// minute, and then confirm only the cells that its answer relies on: those of a route, or of the proof that there
    /// is none. A route can then be walked, and none is missed. Only a new shortcut may be seen late, and not even that
    /// while a map is being edited: after a change has been seen, nothing on that map is trusted for a minute.
    /// </remarks>
    internal sealed class LiveBlocks
    {
        public const int Side = 8, Cells = Side * Side;

        /// <summary>Multiplying by this mixes a word's bits into the higher ones.</summary>
        public const ulong Mixer = 0x9E3779B97F4A7C15;

        /// <summary>A block is hashed in parts: the statics of each column of cells, and then its land.</summary>
        private const int LandPart = Side, Parts = Side + 1, SectorBlocks = 4;

        private const int TrustedSeconds = 60;

        private readonly PinnedList<SwbBlock> blocks = new PinnedList<SwbBlock>();

        /// <summary>Each block's land and then its statics.</summary>
        private readonly PinnedList<SwbMapTile> tiles = new PinnedList<SwbMapTile>();
        private readonly List<SectorState> trusted = new List<SectorState>();
        private ServedMap served;
        private TileMatrix map;
        private bool mayTrust;
        private long seconds;

        /// <summary>Whether the present request has trusted any sector.</summary>
        public bool HasTrusted
        {
            get { return trusted.Count > 0; }
        }

        public void CountSecond()
        {
            seconds++;
        }

        public void Begin(ServedMap next, bool trustsRecentHashes)
        {
            served = next;
            map = next.Map.Tiles;
            mayTrust = trustsRecentHashes && seconds >= next.DistrustedUntil;
            trusted.Clear();
        }

        /// <summary>Gives a search the changed blocks of a sector. They are valid until the next call.</summary>
        public void Lend(SectorState sector, ref SwbSector answer)
        {
            if (mayTrust && seconds < sector.TrustedUntil)
            {
                sector.ReliedOn = 0;
                trusted.Add(sector);
                return;
            }

            var isNew = sector.TrustedUntil == 0;
            sector.Hashes = sector.Hashes ?? new uint[SectorBlocks * Parts];
            sector.TrustedUntil = seconds + TrustedSeconds;
            blocks.Count = tiles.Count = 0;
            for (var block = 0; block < SectorBlocks; block++)
            {
                int column = ColumnOf(sector, block), row = RowOf(sector, block);
                if (IsOnMap(column, row) && (Rehash(sector, block, byte.MaxValue) || isNew))
                {
                    served.DistrustedUntil = isNew ? served.DistrustedUntil : sector.TrustedUntil;
                    Add(column, row);
                }
            }

            if (isNew && !Host.ReadsBakes)
            {
                AddFringe(sector);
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

        /// <summary>Notes that the answer relies on the cells of a rectangle.</summary>
        public void RelyOn(int west, int north, int east, int south)
        {
            // A cell's ground has corners on the land to its south and east, so that counts one cell further.
            for (var y = north & -Side; y <= south + 1; y += Side)
            {
                for (var x = west & -Side; x <= east + 1; x += Side)
                {
                    var sector = served.SectorAt(x, y);
                    if (sector != null)
                    {
                        var columns = x > east || y > south ? 0
                            : (2 << Math.Min(east - x, Side - 1)) - (1 << Math.Max(west - x, 0));
                        var block = (x >> 3 & 1) + (y >> 2 & 2);
                        sector.ReliedOn |= (long)(columns | 1 << LandPart) << (block * Parts);
                    }
                }
            }
        }

        /// <summary>Notes that it relies on the cells of a route, and those beside its diagonal steps.</summary>
        public void RelyOn(Point3D start, Direction[] route)
        {
            int x = start.X, y = start.Y;
            for (var step = 0; route != null && step < route.Length; step++)
            {
                int fromX = x, fromY = y;
                Server.Movement.Movement.Offset(route[step], ref x, ref y);
                RelyOn(Math.Min(x, fromX), Math.Min(y, fromY), Math.Max(x, fromX), Math.Max(y, fromY));
            }
        }

        /// <summary>Whether all that the request has both trusted and relied on is as the library has it.</summary>
        public bool Confirm()
        {
            for (var i = 0; i < trusted.Count; i++)
            {
                var sector = trusted[i];
                for (var block = 0; block < SectorBlocks; block++)
                {
                    var parts = sector.ReliedOn >> (block * Parts) & ((1 << Parts) - 1);
                    if (parts != 0 && IsOnMap(ColumnOf(sector, block), RowOf(sector, block))
                        && Rehash(sector, block, (byte)parts))
                    {
                        sector.TrustedUntil = 0;
                        served.DistrustedUntil = seconds + TrustedSeconds;
                        return false;
                    }
                }
            }

            return true;
        }

        private static int ColumnOf(SectorState sector, int block)
        {
            return sector.X / Side + (block & 1);
        }

        private static int RowOf(SectorState sector, int block)
        {
            return sector.Y / Side + (block >> 1);
        }

        private static uint Hash(StaticTile[][] column)
        {
            ulong hash = 0;
            for (var y = 0; y < Side; y++)
            {
                var pile = column[y];
                for (var i = pile.Length - 1; i >= 0; i--)
                {
                    hash = (hash + (uint)(Word(ref pile[i]) + (y + 1 << 25))) * Mixer;
                }
            }

            return (uint)(hash >> 32);
        }

        /// <summary>Taking the tile by reference spares mono a second check of the array's bounds.</summary>
        private static int Word(ref StaticTile tile)
        {
            return (tile.ID << 8) + tile.Z;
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

        /// <summary>
        /// Keeps the present hashes of a block's land and of some columns, given as a bit for each, and says whether any
        /// is new.
        /// </summary>
        private bool Rehash(SectorState sector, int block, byte columns)
        {
            int column = ColumnOf(sector, block), row = RowOf(sector, block), first = block * Parts;
            var hashes = sector.Hashes;
            var land = map.GetLandBlock(column, row);
            var cells = columns == 0 ? null : map.GetStaticBlock(column, row);
            var isEmpty = cells == map.EmptyStaticBlock;
            var hash = Hash(land);
            var changes = hashes[first + LandPart] ^ hash;
            hashes[first + LandPart] = hash;
            for (var x = 0; x < Side; x++)
            {
                if ((columns >> x & 1) != 0)
                {
                    hash = isEmpty ? 0 : Hash(cells[x]);
                    changes |= hashes[first + x] ^ hash;
                    hashes[first + x] = hash;
                }
            }

            return changes != 0;
        }

        /// <summary>Adds the new blocks to the south and the east, as swb_world_new asks of a world with no files.</summary>
        private void AddFringe(SectorState sector)
        {
            for (var block = 0; block < 9; block++)
            {
                int column = sector.X / Side + block % 3, row = sector.Y / Side + block / 3;
                if (IsOnMap(column, row) && served.SectorAt(column * Side, row * Side).TrustedUntil == 0)
                {
                    Add(column, row);
                }
            }
        }

        private void Add(int column, int row)
        {
            var land = map.GetLandBlock(column, row);
            var cells = map.GetStaticBlock(column, row);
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

            blocks.Add(new SwbBlock { x = column * Side, y = row * Side, static_count = (IntPtr)(tiles.Count - first) });
        }

        private void Add(int cell, int id, int z)
        {
            tiles.Add(
                new SwbMapTile { id = (ushort)id, x = (byte)(cell % Side), y = (byte)(cell / Side), z = (sbyte)z });
        }
    }
}
