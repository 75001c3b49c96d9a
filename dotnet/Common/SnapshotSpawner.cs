using System;
using System.Collections.Generic;
using Server;

namespace SwbPlugin
{
    /// <summary>A spawner of any system. A world has thousands, so its line is made only as it is written.</summary>
    internal sealed class SnapshotSpawner
    {
        private const int Lowest = -128, PastHighest = 128;

        private readonly uint serial;
        private readonly Type type;
        private readonly Map map;
        private readonly Point3D place;
        private readonly List<int[]> bounds = new List<int[]>(1);
        private readonly List<SnapshotEntry> entries = new List<SnapshotEntry>();

        public SnapshotSpawner(Item item) : this(item.GetType(), item.Map, item.Location)
        {
            serial = SnapshotLine.SerialOf(item);
        }

        public SnapshotSpawner(Type type, Map map, Point3D place)
        {
            this.type = type;
            this.map = map;
            this.place = place;
        }

        public int Count { get; set; }

        public bool IsRunning { get; set; }

        /// <summary>How it chooses among a cell's heights, in the format's words; null for the lowest.</summary>
        public string Height { get; set; }

        public bool EntersHouses { get; set; }

        /// <summary>The name of the region that it belongs to, if it is no item.</summary>
        public string RegionName { get; set; }

        public List<SnapshotEntry> Entries
        {
            get { return entries; }
        }

        public static int[] Box(Rectangle3D box)
        {
            Point3D start = box.Start, end = box.End;
            return new[]
            {
                Math.Min(start.X, end.X), Math.Min(start.Y, end.Y), Math.Min(start.Z, end.Z),
                Math.Max(start.X, end.X), Math.Max(start.Y, end.Y), Math.Max(start.Z, end.Z),
            };
        }

        public void AddBox(Rectangle3D box)
        {
            bounds.Add(Box(box));
        }

        /// <summary>Adds cells at every height.</summary>
        public void AddArea(int x, int y, int width, int height)
        {
            bounds.Add(new[] { x, y, Lowest, x + Math.Max(width, 1), y + Math.Max(height, 1), PastHighest });
        }

        public void AddSquare(int range)
        {
            range = Math.Max(range, 0);
            AddArea(place.X - range, place.Y - range, 2 * range + 1, 2 * range + 1);
        }

        /// <summary>With no bounds, it spawns on itself.</summary>
        public SnapshotLine ToLine()
        {
            var itself = new[] { place.X, place.Y, place.Z, place.X + 1, place.Y + 1, place.Z + 1 };
            return SnapshotLine.Of("spawner", map).Add("serial", serial).Add("class", type.Name).Add("at", place)
                .Add("region", RegionName).Add("count", Math.Max(Count, 0)).Add("stopped", !IsRunning)
                .Add("height", Height).Add("inHouses", EntersHouses)
                .Add("bounds", bounds.Count > 0 ? bounds : new List<int[]> { itself })
                .Add("entries", entries.ConvertAll(entry => entry.ToLine()));
        }
    }
}
