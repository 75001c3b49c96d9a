using System;
using System.Collections.Generic;
using System.IO;
using System.Text;
using Server;

namespace SwbPlugin
{
    /// <summary>Finds what scripts have changed in the tile table. It may run on any thread.</summary>
    internal static class SnapshotTiles
    {
        private const int LandCount = 0x4000, Run = 32, RunHeader = 4, NameLength = 20;
        private const int LongFlagsLength = 3188736, ManyItemsLength = 1644544;

        /// <summary>The value of the header's "tiles".</summary>
        public static SnapshotLine Differences(string path)
        {
            byte[] file;
            using (var reader = new BinaryReader(SnapshotFolder.OpenToRead(path)))
            {
                file = reader.ReadBytes(LongFlagsLength);
            }

            var hasLongFlags = file.Length >= LongFlagsLength;
            var flagsLength = hasLongFlags ? 8 : 4;
            var itemCount = hasLongFlags ? 0x10000 : file.Length >= ManyItemsLength ? 0x8000 : 0x4000;
            int landLength = flagsLength + 2 + NameLength, itemLength = flagsLength + 13 + NameLength;
            var firstItem = StartOf(LandCount, landLength) - RunHeader;
            Array.Resize(ref file, firstItem + StartOf(itemCount, itemLength));

            var land = new List<long[]>();
            for (var id = 0; id < LandCount; id++)
            {
                // The servers read the first entry of the long layout from before its header.
                var start = id == 0 && hasLongFlags ? 0 : StartOf(id, landLength);
                var flags = unchecked((uint)TileData.LandTable[id & TileData.MaxLandValue].Flags);
                if (flags != BitConverter.ToUInt32(file, start))
                {
                    land.Add(new long[] { id, flags });
                }
            }

            var items = new List<long[]>();
            for (var id = 0; id < itemCount && id < TileData.ItemTable.Length; id++)
            {
                var start = firstItem + StartOf(id, itemLength);
                var name = start + itemLength - NameLength;
                var live = TileData.ItemTable[id];
                var flags = unchecked((uint)live.Flags);
                var hovers = LiveTiles.IsHoverOver(live.Name);
                var hovered = (file[name] | 0x20) == 'h'
                    && LiveTiles.IsHoverOver(Encoding.ASCII.GetString(file, name, NameLength).Split('\0')[0]);
                if (flags != BitConverter.ToUInt32(file, start) || live.Height != file[name - 1] || hovers != hovered)
                {
                    items.Add(new long[] { id, flags, live.Height, hovers ? 1 : 0 });
                }
            }

            return new SnapshotLine().Add("land", land).Add("items", items);
        }

        private static int StartOf(int id, int entryLength)
        {
            return (id / Run + 1) * RunHeader + id * entryLength;
        }
    }
}
