using System.Collections.Generic;
using Server;
using Server.Items;

namespace SwbPlugin
{
    /// <summary>Houses and boats.</summary>
    internal static class SnapshotMultis
    {
        public static SnapshotLine Read(BaseMulti multi)
        {
            var line = SnapshotLine.Of("multi", multi).Add("id", multi.ItemID & 0x3FFF);
            var design = multi.Components;
            if (!SnapshotHost.IsAsInClient(multi, design))
            {
                line.Add("parts", Parts(design.Tiles, design.Min.X, design.Min.Y));
            }

            var grounds = SnapshotMembers.Is(multi.GetType(), "BaseHouse")
                ? SnapshotMembers.Get(multi, "Region") as Server.Region
                : null;
            var key = grounds == null ? null : SnapshotHost.KeyOfGrounds(multi);
            if (key != null)
            {
                var boxes = new List<int[]>();
                foreach (var box in grounds.Area)
                {
                    boxes.Add(new[] { box.Start.X, box.Start.Y, box.End.X, box.End.Y });
                }

                line.Add(key, boxes);
            }

            return line;
        }

        /// <summary>
        /// The tiles that the step rule reads. They are listed only as the line is written, away from the game thread:
        /// a house that is built anew gets other arrays.
        /// </summary>
        private static IEnumerable<int[]> Parts(StaticTile[][][] tiles, int west, int north)
        {
            for (var x = 0; x < tiles.Length; x++)
            {
                for (var y = 0; y < tiles[x].Length; y++)
                {
                    foreach (var tile in tiles[x][y])
                    {
                        yield return new[] { tile.ID, west + x, north + y, tile.Z };
                    }
                }
            }
        }
    }
}
