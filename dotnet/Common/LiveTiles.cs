using System;
using Server;

namespace SwbPlugin
{
    /// <summary>A copy of the server's tile table, which scripts and staff can change at any time.</summary>
    internal sealed class LiveTiles
    {
        public readonly SwbTile[] Land = new SwbTile[Native.SWB_LAND_KINDS];
        public readonly SwbTile[] Items = new SwbTile[Native.SWB_ITEM_KINDS];

        /// <summary>Reading all the names is slow, so one is read only if it is another object than last time.</summary>
        private readonly string[] names = new string[Native.SWB_ITEM_KINDS];

        /// <summary>Whether it is the one name of a tile that the step rule reads.</summary>
        public static bool IsHoverOver(string name)
        {
            return string.Equals(name, "hover over", StringComparison.OrdinalIgnoreCase);
        }

        /// <summary>Copies the table again, and says whether it has changed.</summary>
        public bool Refresh()
        {
            var hasChanged = false;
            var land = TileData.LandTable;
            for (int id = 0, last = TileData.MaxLandValue; id < Land.Length; id++)
            {
                var flags = (ulong)land[id & last].Flags;
                hasChanged |= Land[id].flags != flags;
                Land[id].flags = flags;
            }

            var items = TileData.ItemTable;
            for (int id = 0, last = TileData.MaxItemValue; id < Items.Length; id++)
            {
                var flags = (ulong)items[id & last].Flags;
                var height = (byte)items[id & last].Height;
                var name = items[id & last].Name;
                if (Items[id].flags != flags || Items[id].height != height || (object)names[id] != (object)name)
                {
                    var hovers = (byte)(IsHoverOver(name) ? 1 : 0);
                    var old = Items[id];
                    hasChanged |= old.flags != flags || old.height != height || old.is_hover_over != hovers;
                    Items[id] = new SwbTile { flags = flags, height = height, is_hover_over = hovers };
                    names[id] = name;
                }
            }

            return hasChanged;
        }
    }
}
