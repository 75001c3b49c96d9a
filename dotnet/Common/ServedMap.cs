using System;
using Server;

namespace SwbPlugin
{
    /// <summary>The maps on which the plug-in searches. Each server has its own way to open them.</summary>
    internal abstract class ServedMaps
    {
        /// <summary>Null for a map that is not served.</summary>
        public abstract ServedMap Find(Map map);

        /// <summary>Follows any change to the server's tile table or rules.</summary>
        public abstract void Refresh();

        /// <summary>What the staff should know about them, or null.</summary>
        public abstract string Remark();

        /// <summary>Writes the corrections that bakes need, if any, and says what it has done.</summary>
        public abstract string WriteCorrections();
    }

    /// <summary>One of the server's maps, the library's world for it, and the sectors that searches have read.</summary>
    internal sealed class ServedMap
    {
        public readonly Map Map;
        public readonly IntPtr World;

        private readonly int columns, rows;
        private readonly SectorState[] sectors;

        public ServedMap(Map map, IntPtr world)
        {
            Map = map;
            World = world;
            columns = (map.Width + SectorState.Side - 1) / SectorState.Side;
            rows = (map.Height + SectorState.Side - 1) / SectorState.Side;
            sectors = new SectorState[columns * rows];
        }

        public bool HasLoggedRefusal { get; set; }

        /// <summary>The second until which its blocks are hashed for every request: see <see cref="LiveBlocks"/>.</summary>
        public long DistrustedUntil { get; set; }

        /// <summary>The sector that has a cell, or null if there is none.</summary>
        public SectorState SectorAt(int x, int y)
        {
            int column = x >> 4, row = y >> 4;
            if ((uint)column >= (uint)columns || (uint)row >= (uint)rows)
            {
                return null;
            }

            return sectors[row * columns + column]
                ?? (sectors[row * columns + column] = new SectorState { X = column << 4, Y = row << 4 });
        }

        /// <summary>Frees what the sectors hold in the library.</summary>
        public void FreeDesigns()
        {
            foreach (var sector in sectors)
            {
                if (sector != null)
                {
                    LiveMultis.Forget(sector);
                }
            }
        }
    }
}
