using System;
using System.Collections;
using System.Collections.Generic;
using Server;

namespace SwbPlugin
{
    /// <summary>
    /// XmlSpawner, Premium Spawner, the stock spawners and the regions' spawns. A shard may have any of them, in any
    /// version, so they are known by their names.
    /// </summary>
    internal static class SnapshotSpawnerSystems
    {
        private static readonly string[] PremiumLists = { "A", "B", "C", "D", "E" };
        private static readonly char[] XmlSeparators = { '/', ',' };
        private static readonly char[] XmlMarks = { '#', '*', '{' };
        private static readonly Func<string, Type> FindClass = name => ScriptCompiler.FindTypeByName(name);

        /// <summary>Null for a class that is no spawner.</summary>
        public static Func<Item, SnapshotSpawner> ReaderOf(Type type)
        {
            if (SnapshotMembers.Is(type, "XmlSpawner"))
            {
                var keywords = FindClass("BaseXmlSpawner");
                var test = keywords == null ? null : keywords.GetMethod("IsTypeOrItemKeyword");
                var isKeyword = test == null
                    ? name => false
                    : (Predicate<string>)Delegate.CreateDelegate(typeof(Predicate<string>), test);
                return item => ReadXml(item, isKeyword);
            }

            if (SnapshotMembers.Is(type, "PremiumSpawner"))
            {
                return ReadPremium;
            }

            if (SnapshotMembers.Is(type, "Spawner"))
            {
                return SnapshotMembers.Has(type, "SpawnObjects") ? (Func<Item, SnapshotSpawner>)ReadServUO : ReadRunUO;
            }

            return null;
        }

        public static IEnumerable<SnapshotSpawner> OfRegions(Func<Region, string> nameOf)
        {
            foreach (var region in Region.Regions)
            {
                var spawns = !SnapshotLine.IsReal(region.Map) || region.Area.Length == 0
                    ? null
                    : SnapshotMembers.Get(region, "Spawns") as IEnumerable;
                foreach (var spawn in spawns ?? Type.EmptyTypes)
                {
                    if (spawn.GetType().Name == "SpawnEntry")
                    {
                        yield return ReadRegion(region, nameOf(region), spawn);
                    }
                }
            }
        }

        private static SnapshotSpawner Begin(Item item, int count, bool entersHouses)
        {
            return new SnapshotSpawner(item)
            {
                Count = count,
                IsRunning = SnapshotMembers.Need<bool>(item, "Running"),
                Height = "own",
                EntersHouses = entersHouses,
            };
        }

        private static void Add(SnapshotSpawner spawner, object text, object spawned)
        {
            var whole = text as string ?? "";
            Add(spawner, whole.Split(null, 2)[0], whole, spawned);
        }

        /// <summary>Adds an entry, whose whole text may have parameters after its name.</summary>
        private static void Add(SnapshotSpawner spawner, string name, string whole, object spawned)
        {
            var entry = SnapshotEntry.Of(name, FindClass);
            spawner.Entries.Add((name.Length == whole.Length ? entry : entry.Apart()).LearnFrom(spawned));
        }

        /// <summary>Null for one that may only run commands.</summary>
        private static SnapshotSpawner ReadXml(Item item, Predicate<string> isKeyword)
        {
            var spawner = Begin(item, SnapshotMembers.Need<int>(item, "MaxCount"), true);
            var region = SnapshotMembers.Get(item, "m_Region") as Region;
            if (region != null && region.Area.Length > 0)
            {
                Array.ForEach(region.Area, box => spawner.AddArea(box.Start.X, box.Start.Y, box.Width, box.Height));
            }
            else
            {
                var width = SnapshotMembers.Need<int>(item, "m_Width");
                var height = SnapshotMembers.Need<int>(item, "m_Height");
                spawner.AddArea(
                    width > 0 ? SnapshotMembers.Need<int>(item, "m_X") : item.Location.X,
                    height > 0 ? SnapshotMembers.Need<int>(item, "m_Y") : item.Location.Y,
                    width + 1,
                    height + 1);
            }

            var hasCommands = false;
            foreach (var entry in SnapshotMembers.Need<IEnumerable>(item, "m_SpawnObjects|SpawnObjects"))
            {
                // A mark gives the entry a place of its own, or a name that is known only when it spawns.
                var whole = SnapshotMembers.Get(entry, "TypeName") as string ?? "";
                var end = whole.IndexOfAny(XmlSeparators);
                var name = (end < 0 ? whole : whole.Substring(0, end)).Trim();
                if (name.IndexOfAny(XmlMarks) >= 0 || isKeyword(name))
                {
                    hasCommands = true;
                }
                else if (SnapshotMembers.Need<int>(entry, "MaxCount") > 0)
                {
                    Add(spawner, name, whole, SnapshotMembers.Get(entry, "SpawnedObjects"));
                }
            }

            return hasCommands && !spawner.Entries.Exists(entry => entry.IsKnown) ? null : spawner;
        }

        private static SnapshotSpawner ReadPremium(Item item)
        {
            var counts = new List<int> { SnapshotMembers.Need<int>(item, "Count") };
            var total = counts[0];
            foreach (var list in PremiumLists)
            {
                counts.Add(SnapshotMembers.Get(item, "Count" + list + "|SubCount" + list) as int? ?? 0);
                total += counts[counts.Count - 1];
            }

            var spawner = Begin(item, total, true);
            spawner.AddSquare(SnapshotMembers.Need<int>(item, "SpawnRange|HomeRange"));
            for (var i = 0; i < counts.Count; i++)
            {
                var list = i == 0 ? "" : PremiumLists[i - 1];
                var member = i == 0 ? "CreaturesName" : "SubSpawner" + list;
                var names = counts[i] > 0 ? SnapshotMembers.Get(item, member) : null;
                foreach (var name in names as IEnumerable ?? Type.EmptyTypes)
                {
                    Add(spawner, name, SnapshotMembers.Get(item, "m_Creatures" + list));
                }
            }

            return spawner;
        }

        /// <summary>Its square begins at the home range, and is as wide as the spawn range makes it.</summary>
        private static SnapshotSpawner ReadServUO(Item item)
        {
            var spawner = Begin(item, SnapshotMembers.Need<int>(item, "MaxCount"), true);
            var home = Math.Max(SnapshotMembers.Need<int>(item, "HomeRange"), 0);
            var side = home == 0 ? 1 : 2 * SnapshotMembers.Need<int>(item, "SpawnRange|HomeRange") + 1;
            spawner.AddArea(item.Location.X - home, item.Location.Y - home, side, side);
            foreach (var entry in SnapshotMembers.Need<IEnumerable>(item, "SpawnObjects"))
            {
                if (SnapshotMembers.Need<int>(entry, "MaxCount") > 0)
                {
                    Add(spawner, SnapshotMembers.Get(entry, "SpawnName"), SnapshotMembers.Get(entry, "SpawnedObjects"));
                }
            }

            return spawner;
        }

        /// <summary>A spawn area moves its square and makes it larger.</summary>
        private static SnapshotSpawner ReadRunUO(Item item)
        {
            var entersHouses = !false.Equals(SnapshotMembers.Get(item, "IgnoreHousing"));
            var spawner = Begin(item, SnapshotMembers.Need<int>(item, "Count"), entersHouses);
            var range = SnapshotMembers.Need<int>(item, "HomeRange");
            var area = SnapshotMembers.Get(item, "SpawnArea") as Rectangle2D? ?? new Rectangle2D();
            spawner.AddArea(
                area.X > 0 ? area.X : item.Location.X - range,
                area.Y > 0 ? area.Y : item.Location.Y - range,
                2 * range + 1 + area.Width,
                2 * range + 1 + area.Height);
            foreach (var name in SnapshotMembers.Need<IEnumerable>(item, "SpawnNames|CreaturesName"))
            {
                Add(spawner, name, SnapshotMembers.Get(item, "Spawned|m_Spawned|m_Creatures"));
            }

            return spawner;
        }

        private static SnapshotSpawner ReadRegion(Region region, string name, object spawn)
        {
            var home = SnapshotMembers.Need<Point3D>(spawn, "HomeLocation");
            var place = home == Point3D.Zero ? region.GoLocation : home;
            var level = SnapshotMembers.Need<Enum>(region, "SpawnZLevel").ToString();
            var spawner = new SnapshotSpawner(spawn.GetType(), region.Map, place)
            {
                Count = SnapshotMembers.Need<int>(spawn, "Max"),
                IsRunning = SnapshotMembers.Need<bool>(spawn, "Running"),
                Height = level == "Lowest" ? "lowest" : level == "Highest" ? "highest" : "any",
                RegionName = name,
            };

            // With a home, it takes only those of the region's cells that are in range of that.
            var range = home == Point3D.Zero ? short.MaxValue : SnapshotMembers.Need<int>(spawn, "HomeRange");
            foreach (var box in region.Area)
            {
                Point3D start = box.Start, end = box.End;
                start = new Point3D(Math.Max(start.X, home.X - range), Math.Max(start.Y, home.Y - range), start.Z);
                end = new Point3D(Math.Min(end.X, home.X + range + 1), Math.Min(end.Y, home.Y + range + 1), end.Z);
                if (start.X < end.X && start.Y < end.Y)
                {
                    spawner.AddBox(new Rectangle3D(start, end));
                }
            }

            var spawned = SnapshotMembers.Get(spawn, "SpawnedObjects");
            AddDefinition(spawner, SnapshotMembers.Get(spawn, "Definition"), spawned);
            return spawner;
        }

        /// <summary>A definition is one class, or a group of other definitions.</summary>
        private static void AddDefinition(SnapshotSpawner spawner, object definition, object spawned)
        {
            var type = SnapshotMembers.Get(definition, "Type") as Type;
            if (type != null)
            {
                Add(spawner, type.Name, spawned);
            }

            foreach (var element in SnapshotMembers.Get(definition, "Elements") as IEnumerable ?? Type.EmptyTypes)
            {
                AddDefinition(spawner, SnapshotMembers.Get(element, "SpawnDefinition"), spawned);
            }
        }
    }
}
