using System;
using System.Collections.Generic;
using System.IO;
using Server;

namespace SwbPlugin
{
    /// <summary>
    /// Finds the land and statics of a map that scripts have replaced, or edited in place. Only a block that the server
    /// has loaded can have changed. Those are compared with the files, away from the game thread: so this reads the
    /// server's private arrays and opens the files again, where its public calls would move its streams.
    /// </summary>
    internal sealed class SnapshotBlocks
    {
        private const int Side = 8, Cells = 64, LandHeader = 4, LandLength = 196, IndexLength = 12, StaticLength = 7;

        private readonly Map map;
        private readonly int rows;
        private readonly LandTile[][][] land;
        private readonly StaticTile[][][][][] statics;
        private readonly string landPath, indexPath, staticsPath;

        /// <summary>Where a byte of the land is in its file, which may be an archive.</summary>
        private readonly Func<int, long> locate;

        private readonly int[] matched = new int[Cells];
        private byte[] buffer = new byte[LandLength];

        /// <summary>Runs on the game thread.</summary>
        public SnapshotBlocks(Map map, Func<int, long> locate)
        {
            var tiles = map.Tiles;
            this.map = map;
            this.locate = locate;
            rows = tiles.BlockHeight;
            land = SnapshotMembers.Need<LandTile[][][]>(tiles, "_landTiles|m_LandTiles");
            statics = SnapshotMembers.Need<StaticTile[][][][][]>(tiles, "_staticTiles|m_StaticTiles");
            landPath = PathOf(tiles, "MapStream");
            indexPath = PathOf(tiles, "IndexStream");
            staticsPath = PathOf(tiles, "DataStream");
        }

        public IEnumerable<SnapshotLine> Changed()
        {
            using (Stream landFile = Open(landPath), index = Open(indexPath), staticsFile = Open(staticsPath))
            {
                var hasStatics = indexPath != null && staticsPath != null;
                for (var x = 0; x < land.Length; x++)
                {
                    var landColumn = landPath == null ? null : land[x];
                    var staticsColumn = hasStatics ? statics[x] : null;
                    for (var y = 0; y < rows && (landColumn != null || staticsColumn != null); y++)
                    {
                        var ground = landColumn == null ? null : landColumn[y];
                        var cells = staticsColumn == null ? null : staticsColumn[y];
                        var isNewLand = ground != null && !IsAsInFile(ground, x * rows + y, landFile);
                        var isNewStatics = cells != null && !IsAsInFile(cells, x * rows + y, index, staticsFile);
                        if (isNewLand || isNewStatics)
                        {
                            yield return SnapshotLine.Of("block", map).Add("x", x * Side).Add("y", y * Side)
                                .Add("land", isNewLand ? List(ground) : null)
                                .Add("statics", isNewStatics ? List(cells) : null);
                        }
                    }
                }
            }
        }

        private static string PathOf(TileMatrix tiles, string name)
        {
            var stream = SnapshotMembers.Get(tiles, name) as FileStream;
            return stream == null ? null : stream.Name;
        }

        private static Stream Open(string path)
        {
            return path == null ? Stream.Null : SnapshotFolder.OpenToRead(path);
        }

        private static List<int[]> List(LandTile[] ground)
        {
            var list = new List<int[]>();
            for (var cell = 0; cell < Cells; cell++)
            {
                list.Add(new[] { ground[cell].ID & 0xFFFF, ground[cell].Z });
            }

            return list;
        }

        private static List<int[]> List(StaticTile[][][] cells)
        {
            var list = new List<int[]>();
            for (var cell = 0; cell < Cells; cell++)
            {
                foreach (var tile in cells[cell / Side][cell % Side])
                {
                    list.Add(new[] { tile.ID, cell / Side, cell % Side, tile.Z });
                }
            }

            return list;
        }

        private bool IsAsInFile(LandTile[] ground, int block, Stream file)
        {
            Read(file, locate(block * LandLength + LandHeader), LandLength - LandHeader);
            for (var cell = 0; cell < Cells; cell++)
            {
                if (!IsAt(3 * cell, ground[cell].ID, 2, ground[cell].Z))
                {
                    return false;
                }
            }

            return true;
        }

        private bool IsAsInFile(StaticTile[][][] cells, int block, Stream index, Stream file)
        {
            Read(index, (long)block * IndexLength, IndexLength);
            int start = BitConverter.ToInt32(buffer, 0), length = BitConverter.ToInt32(buffer, 4);
            length = start < 0 ? 0 : (int)Math.Max(0, Math.Min(length, file.Length - start));
            Read(file, start, length);
            Array.Clear(matched, 0, Cells);
            for (var at = 0; at + StaticLength <= length; at += StaticLength)
            {
                int x = buffer[at + 2] % Side, y = buffer[at + 3] % Side, next = matched[x * Side + y]++;
                var tiles = cells[x][y];
                if (next >= tiles.Length || !IsAt(at, tiles[next].ID, 4, tiles[next].Z))
                {
                    return false;
                }
            }

            for (var cell = 0; cell < Cells; cell++)
            {
                if (matched[cell] != cells[cell / Side][cell % Side].Length)
                {
                    return false;
                }
            }

            return true;
        }

        /// <summary>Whether a record of the buffer begins with this id, and has this height `toZ` bytes on.</summary>
        private bool IsAt(int record, int id, int toZ, int z)
        {
            return BitConverter.ToUInt16(buffer, record) == (id & 0xFFFF) && buffer[record + toZ] == (z & 0xFF);
        }

        /// <summary>Fills the buffer. What the file lacks is 0, as it is for the server.</summary>
        private void Read(Stream file, long start, int length)
        {
            buffer = buffer.Length < length ? new byte[length] : buffer;
            var filled = 0;
            if (start >= 0 && length > 0)
            {
                file.Position = start;
                for (var count = 1; count > 0 && filled < length; filled += count)
                {
                    count = file.Read(buffer, filled, length - filled);
                }
            }

            Array.Clear(buffer, filled, length - filled);
        }
    }
}
