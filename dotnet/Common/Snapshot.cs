using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.IO.Compression;
using System.Text;
using Server;
using Server.Items;

namespace SwbPlugin
{
    /// <summary>
    /// A copy of the world, made on the game thread and written on another. formats/snapshot.md describes the file.
    /// The copy goes from west to east, a column of sectors at a time, and can stop for the game to go on.
    /// </summary>
    internal sealed class Snapshot
    {
        public const string FileName = "snapshot.jsonl.gz";

        private const string LeftOut = "snapshots leave out ";
        private const int MostBlocks = 50000;

        /// <summary>Null for a class whose items are only items.</summary>
        private static readonly Dictionary<Type, ItemClass> Classes = new Dictionary<Type, ItemClass>();

        private readonly Map[] maps = Array.FindAll(Map.Maps, SnapshotLine.IsReal);
        private readonly SnapshotItems items = new SnapshotItems();
        private readonly List<SnapshotLine> lines = new List<SnapshotLine>();
        private readonly List<SnapshotSpawner> spawners = new List<SnapshotSpawner>();
        private readonly List<SnapshotBlocks> blocks = new List<SnapshotBlocks>();
        private readonly Dictionary<Item, bool> described = new Dictionary<Item, bool>();
        private readonly SnapshotLine header = new SnapshotLine();
        private readonly List<StuckPlace> stuck;
        private int nextMap, nextColumn;

        public Snapshot(List<StuckPlace> stuck)
        {
            this.stuck = stuck;
            SnapshotEntry.BeginRound();
            header.Add("kind", "snapshot").Add("version", 1).Add("rules", SnapshotHost.Rules)
                .Add("taken", DateTime.UtcNow);
        }

        public int Count
        {
            get { return items.Count + lines.Count + spawners.Count; }
        }

        /// <summary>Goes on with the copy for about this long. Returns whether it is whole.</summary>
        public bool Copy(TimeSpan time)
        {
            var clock = Stopwatch.StartNew();
            Action<Item> copy = Copy;
            if (nextColumn > 0)
            {
                // Since the last call, a door or a boat may have moved into the column that was done last.
                SnapshotHost.VisitColumn(maps[nextMap], nextColumn - 1, copy);
            }

            while (nextMap < maps.Length)
            {
                if (!SnapshotHost.VisitColumn(maps[nextMap], nextColumn++, copy))
                {
                    nextMap++;
                    nextColumn = 0;
                }

                if (clock.Elapsed > time)
                {
                    return false;
                }
            }

            Attempt("the regions' spawns", () => spawners.AddRange(SnapshotHost.RegionSpawns()));
            Attempt("the regions", CopyRegions);
            Attempt("the start cities", CopyCities);
            SnapshotHost.AddSettings(header.Add("maps", Array.ConvertAll(maps, Copy)));
            return true;
        }

        /// <summary>Not for the game thread.</summary>
        public void Write()
        {
            header.Add("tiles", SnapshotTiles.Differences(Core.FindDataFile("tiledata.mul")));
            SnapshotFolder.Replace(FileName, file =>
            {
                var zip = new GZipStream(file, CompressionMode.Compress, true);
                using (var output = new StreamWriter(zip, new UTF8Encoding(false), 1 << 14))
                {
                    header.WriteTo(output);
                    WriteBlocks(output);
                    items.WriteTo(output);
                    lines.ForEach(line => line.WriteTo(output));
                    spawners.ForEach(spawner => spawner.ToLine().WriteTo(output));
                    stuck.ForEach(place => place.ToLine(DateTime.UtcNow).WriteTo(output));
                    new SnapshotLine().Add("kind", "end").WriteTo(output);
                }
            });
        }

        private static ItemClass ClassOf(Type type)
        {
            ItemClass known;
            if (Classes.TryGetValue(type, out known))
            {
                return known;
            }

            known = new ItemClass
            {
                ReadSpawner = SnapshotMembers.Has(type, SnapshotScripts.SpawnerProperty)
                    ? item => SnapshotScripts.ReadSpawner(item, SnapshotHost.FindClass)
                    : SnapshotHost.SpawnerReaderOf(type),
                ReadTeleporter = SnapshotMembers.Has(type, SnapshotScripts.TeleporterProperty)
                    ? SnapshotScripts.ReadTeleporter
                    : SnapshotTeleporters.ReaderOf(type, SnapshotHost.IsOfferedByGates),
            };
            return Classes[type] = known.ReadSpawner == null && known.ReadTeleporter == null ? null : known;
        }

        /// <summary>One part that a shard has changed beyond our knowledge does not cost it the rest.</summary>
        private static void Attempt(string what, Action copy)
        {
            SnapshotLog.Attempt(LeftOut + what, copy);
        }

        private SnapshotLine Copy(Map map)
        {
            // The server opens a map's files when its tiles are first asked for. Until then, none can have changed.
            if (SnapshotMembers.Get(map, "m_Tiles|Tiles") != null)
            {
                Attempt("changes to the land", () => blocks.Add(new SnapshotBlocks(map, SnapshotHost.LandIn(map))));
            }

            return new SnapshotLine().Add("index", map.MapIndex).Add("id", map.MapID).Add("name", map.Name ?? "")
                .Add("fileIndex", SnapshotMembers.Get(map, "FileIndex|m_FileIndex|_fileIndex") ?? map.MapID)
                .Add("width", map.Width).Add("height", map.Height);
        }

        private void Copy(Item item)
        {
            var type = item.GetType();
            try
            {
                var multi = item as BaseMulti;
                if (multi == null)
                {
                    items.Add(item);
                }

                var known = ClassOf(type);
                if ((multi == null && known == null) || described.ContainsKey(item))
                {
                    return;
                }

                described[item] = true;
                if (multi != null)
                {
                    lines.Add(SnapshotMultis.Read(multi));
                }

                var teleporter = known == null || known.ReadTeleporter == null ? null : known.ReadTeleporter(item);
                if (teleporter != null)
                {
                    lines.Add(teleporter);
                }

                var spawner = known == null || known.ReadSpawner == null ? null : known.ReadSpawner(item);
                if (spawner != null)
                {
                    spawners.Add(spawner);
                }
            }
            catch (Exception error)
            {
                SnapshotLog.WarnOnce(LeftOut + "things of the class " + type.Name, error);
            }
        }

        private void CopyRegions()
        {
            foreach (var region in Server.Region.Regions)
            {
                var type = region.GetType();
                if (string.IsNullOrEmpty(region.Name) || !SnapshotLine.IsReal(region.Map)
                    || SnapshotMembers.Is(type, "HouseRegion"))
                {
                    continue;
                }

                var isTown = SnapshotMembers.Is(type, "GuardedRegion") || SnapshotMembers.Is(type, "TownRegion");
                lines.Add(SnapshotLine.Of("region", region.Map)
                    .Add("name", SnapshotHost.NameOf(region))
                    .Add("is", isTown ? "town" : SnapshotMembers.Is(type, "DungeonRegion") ? "dungeon" : "other")
                    .Add("bounds", Array.ConvertAll(region.Area, SnapshotSpawner.Box))
                    .Add("go", region.GoLocation == Point3D.Zero ? null : (object)region.GoLocation)
                    .Add("noSpawns", !region.AllowSpawn()));
            }
        }

        private void CopyCities()
        {
            foreach (var city in SnapshotHost.StartCities())
            {
                var map = SnapshotMembers.Get(city, "Map") as Map;
                if (map != null)
                {
                    lines.Add(SnapshotLine.Of("start", map)
                        .Add("name", SnapshotMembers.Need<string>(city, "City"))
                        .Add("at", SnapshotMembers.Need<Point3D>(city, "Location")));
                }
            }
        }

        private void WriteBlocks(TextWriter output)
        {
            var count = 0;
            foreach (var map in blocks)
            {
                foreach (var block in map.Changed())
                {
                    if (++count > MostBlocks)
                    {
                        throw new InvalidDataException(
                            "over " + MostBlocks + " blocks differ from the map files. If those have changed, restart");
                    }

                    block.WriteTo(output);
                }
            }
        }

        private sealed class ItemClass
        {
            public Func<Item, SnapshotLine> ReadTeleporter;
            public Func<Item, SnapshotSpawner> ReadSpawner;
        }
    }
}
