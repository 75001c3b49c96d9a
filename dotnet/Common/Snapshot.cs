using System;
using System.Collections.Generic;
using System.IO;
using System.IO.Compression;
using System.Text;
using System.Threading.Tasks;
using Server;
using Server.Items;

namespace SwbPlugin
{
    /// <summary>
    /// A copy of the world, made on the game thread and written on another. formats/snapshot.md describes the file.
    /// </summary>
    internal sealed class Snapshot
    {
        public const string FileName = "snapshot.jsonl.gz";

        private const int MostBlocks = 50000;

        /// <summary>Errors are slow, so a class that keeps failing is given up until the next snapshot.</summary>
        private const int MostFailures = 20;

        /// <summary>Null for a class whose items are only items. Other threads only read it.</summary>
        private static readonly Dictionary<Type, ItemClass> Classes = new Dictionary<Type, ItemClass>();

        private readonly SnapshotItems[] items;
        private readonly List<SnapshotLine> lines = new List<SnapshotLine>();
        private readonly List<SnapshotSpawner> spawners = new List<SnapshotSpawner>();
        private readonly List<SnapshotBlocks> blocks = new List<SnapshotBlocks>();
        private readonly Dictionary<Type, int> failures = new Dictionary<Type, int>();
        private readonly SnapshotLine header;
        private readonly string tileTable = Core.FindDataFile("tiledata.mul");

        /// <summary>Copies the world.</summary>
        /// <param name="written">Null, or a snapshot that is no longer needed, whose memory is used again.</param>
        /// <param name="stuck">The stuck places.</param>
        public Snapshot(Snapshot written, IEnumerable<SnapshotLine> stuck)
        {
            items = written == null ? new SnapshotItems[SnapshotHost.CopyingThreads] : written.items;
            SnapshotEntry.BeginRound();
            var maps = Array.FindAll(Map.Maps, map => map != null && map != Map.Internal);
            var special = new List<Item>[items.Length];
            if (items.Length == 1)
            {
                special[0] = CopyPlainItems(maps, 0);
            }
            else
            {
                Parallel.For(0, items.Length, share => special[share] = CopyPlainItems(maps, share));
            }

            Array.ForEach(special, share => share.ForEach(CopySpecial));
            Attempt("the regions' spawns", () => spawners.AddRange(SnapshotHost.RegionSpawns()));
            Attempt("the regions", CopyRegions);
            Attempt("the start cities", CopyCities);
            lines.AddRange(stuck);
            header = new SnapshotLine().Add("kind", "snapshot").Add("version", 1).Add("rules", SnapshotHost.Rules)
                .Add("taken", DateTime.UtcNow).Add("maps", Array.ConvertAll(maps, Copy));
            SnapshotHost.AddSettings(header);
        }

        public int Count
        {
            get
            {
                var count = lines.Count + spawners.Count;
                Array.ForEach(items, share => count += share.Count);
                return count;
            }
        }

        /// <summary>Not for the game thread.</summary>
        public void Write()
        {
            header.Add("tiles", SnapshotTiles.Differences(tileTable));
            SnapshotFolder.Replace(FileName, file =>
            {
                var zip = new GZipStream(file, CompressionMode.Compress, true);
                using (var output = new StreamWriter(zip, new UTF8Encoding(false), 1 << 14))
                {
                    header.WriteTo(output);
                    WriteBlocks(output);
                    Array.ForEach(items, share => share.WriteTo(output));
                    lines.ForEach(line => line.WriteTo(output));
                    spawners.ForEach(spawner => spawner.ToLine().WriteTo(output));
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
            try
            {
                copy();
            }
            catch (Exception error)
            {
                Complain(what, error);
            }
        }

        private static void Complain(string what, Exception error)
        {
            SnapshotLog.WarnOnce("snapshots leave out " + what, error);
        }

        private SnapshotLine Copy(Map map)
        {
            Attempt("changes to land and statics", () => blocks.Add(new SnapshotBlocks(map, SnapshotHost.LandIn(map))));
            return new SnapshotLine().Add("index", map.MapIndex).Add("id", map.MapID).Add("name", map.Name ?? "")
                .Add("fileIndex", SnapshotMembers.Get(map, "FileIndex|m_FileIndex|_fileIndex") ?? map.MapID)
                .Add("width", map.Width).Add("height", map.Height);
        }

        /// <summary>
        /// Copies one share of the items, on any thread, while the game stands still. It returns those that are more
        /// than items, or of a class that has not been seen yet.
        /// </summary>
        private List<Item> CopyPlainItems(Map[] maps, int share)
        {
            var plain = items[share] = items[share] ?? new SnapshotItems();
            var special = new List<Item>();
            Type lastPlain = null;
            plain.Clear();
            foreach (var map in maps)
            {
                var index = map.MapIndex;
                SnapshotHost.VisitItems(map, share, items.Length, item =>
                {
                    ItemClass known;
                    var type = item.GetType();
                    if (ReferenceEquals(type, lastPlain))
                    {
                        plain.Add(item, null, index);
                    }
                    else if (item is BaseMulti || item is BaseDoor)
                    {
                        special.Add(item);
                    }
                    else
                    {
                        plain.Add(item, null, index);
                        if (Classes.TryGetValue(type, out known) && known == null)
                        {
                            lastPlain = type;
                        }
                        else
                        {
                            special.Add(item);
                        }
                    }
                });
            }

            return special;
        }

        private void CopySpecial(Item item)
        {
            var type = item.GetType();
            var failed = 0;
            if (failures.Count > 0 && failures.TryGetValue(type, out failed) && failed >= MostFailures)
            {
                return;
            }

            try
            {
                if (item is BaseMulti)
                {
                    lines.Add(SnapshotMultis.Read((BaseMulti)item));
                }
                else if (item is BaseDoor)
                {
                    items[0].Add(item, (BaseDoor)item, item.Map.MapIndex);
                }

                var known = ClassOf(type);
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
                failures[type] = failed + 1;
                Complain("things of the class " + type.Name, error);
            }
        }

        private void CopyRegions()
        {
            foreach (var region in Server.Region.Regions)
            {
                var type = region.GetType();
                if (string.IsNullOrEmpty(region.Name) || region.Map == null || region.Map == Map.Internal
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
