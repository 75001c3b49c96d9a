using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using Server;
using Server.Commands;
using Server.Items;
using Server.Mobiles;
using Server.Network;

namespace SwbPlugin
{
    /// <summary>What snapshots and stuck places need that is particular to ServUO and RunUO.</summary>
    internal static class SnapshotHost
    {
#if SWB_SERVUO
        public const string Rules = "servuo";
#else
        public const string Rules = "runuo";
#endif

        /// <summary>The pages and menus that were open a second ago.</summary>
        private static List<object> knownPleas = new List<object>();

        public static string CommandPrefix
        {
            get { return CommandSystem.Prefix; }
        }

        public static void Listen(
            Action onSave, Action onShutdown, Action everySecond, Action<Mobile, Map, Point3D> onPlea)
        {
            EventSink.WorldSave += e => onSave();
            EventSink.Shutdown += e => onShutdown();
            var queue = ScriptCompiler.FindTypeByFullName("Server.Engines.Help.PageQueue");
            Server.Timer.DelayCall(TimeSpan.FromSeconds(1), TimeSpan.FromSeconds(1), () =>
            {
                SnapshotLog.Attempt("stuck players are not being counted", () => FindPleas(queue, onPlea));
                everySecond();
            });
        }

        public static void AddSettings(SnapshotLine header)
        {
            var folders = new List<string>();
            foreach (string folder in Core.DataDirectories)
            {
                if (Directory.Exists(folder))
                {
                    folders.Add(Path.GetFullPath(folder));
                }
            }

            var hasPatches = SnapshotMembers.Flag(typeof(TileMatrixPatch), "Enabled");
            object rule = Server.Movement.Movement.Impl;

            // The fast rule stays in charge when it is turned off, and hands every step on.
            var isPassedOn = false.Equals(SnapshotMembers.Get(rule, "Enabled"));
            rule = (isPassedOn ? SnapshotMembers.Get(rule, "_Successor") : null) ?? rule;
            header.Add("clientFolders", folders)
                .AddAlways("landPatches", hasPatches)
                .AddAlways("staticsPatches", hasPatches)
                .AddAlways("longMultiParts", SnapshotMembers.Flag(typeof(MultiComponentList), "PostHSFormat"))
                .Add("movement", rule == null ? null : rule.GetType().Name)
                .Add("commandPrefix", CommandPrefix);
        }

        /// <summary>
        /// Visits what lies on the ground in a column of sectors. After the last column, it visits what is off the map
        /// and returns false. The public call would make each sector that is not there yet.
        /// </summary>
        public static bool VisitColumn(Map map, int x, Action<Item> visit)
        {
            var sectors = SnapshotMembers.Need<Sector[][]>(map, "m_Sectors|_Sectors");
            foreach (var sector in x < sectors.Length ? sectors[x] ?? new Sector[0] : new[] { map.InvalidSector })
            {
                if (sector != null)
                {
                    sector.Items.ForEach(visit);
                }
            }

            return x < sectors.Length;
        }

        public static Func<int, long> LandIn(Map map)
        {
            var archive = SnapshotMembers.Get(map.Tiles, "m_MapIndex");
            var lookUp = archive == null
                ? at => at
                : (Func<int, int>)Delegate.CreateDelegate(typeof(Func<int, int>), archive, "Lookup");
            return at => lookUp(at);
        }

        /// <summary>These servers can take designs from verdata.mul, and RunUO reads no archive of them.</summary>
        public static bool IsAsInClient(BaseMulti multi, MultiComponentList design)
        {
            return false;
        }

        /// <summary>No wild creature enters any house, public or not.</summary>
        public static string KeyOfGrounds(BaseMulti house)
        {
            return "private";
        }

        public static bool IsOfferedByGates(Map map)
        {
            return true;
        }

        /// <summary>A region that a script has made may be named after a player, so it goes by its class.</summary>
        public static string NameOf(Region region)
        {
            return region.Dynamic || region.Name == null ? region.GetType().Name : SnapshotLine.Shorten(region.Name);
        }

        public static IEnumerable StartCities()
        {
            var isSiege = SnapshotMembers.Flag(ScriptCompiler.FindTypeByFullName("Server.Siege"), "SiegeShard");
            var special = isSiege ? "SiegeStartingCities|"
                : false.Equals(SnapshotMembers.Get(typeof(Core), "UOR")) ? "StartingCitiesT2A|"
                : SnapshotMembers.Flag(typeof(Core), "SA") ? "StartingCitiesSA|"
                : "";
            var handler = ScriptCompiler.FindTypeByFullName("Server.Misc.AccountHandler");
            return SnapshotMembers.Get(handler, special + "StartingCities") as IEnumerable ?? Type.EmptyTypes;
        }

        public static Type FindClass(string name)
        {
            return ScriptCompiler.FindTypeByName(name);
        }

        public static Func<Item, SnapshotSpawner> SpawnerReaderOf(Type type)
        {
            return SnapshotSpawnerSystems.ReaderOf(type);
        }

        public static IEnumerable<SnapshotSpawner> RegionSpawns()
        {
            return SnapshotSpawnerSystems.OfRegions(NameOf);
        }

        /// <summary>These servers' creatures never give up.</summary>
        public static bool HasGivenUp(BaseCreature creature)
        {
            return false;
        }

        /// <summary>There is no event for a player who is stuck, so this looks for new pages and open menus.</summary>
        private static void FindPleas(Type queue, Action<Mobile, Map, Point3D> onPlea)
        {
            var open = new List<object>();
            foreach (var page in SnapshotMembers.Get(queue, "List") as IEnumerable ?? Type.EmptyTypes)
            {
                open.Add(page);
                if (!knownPleas.Contains(page) && SnapshotMembers.Need<Enum>(page, "Type").ToString() == "Stuck")
                {
                    onPlea(
                        SnapshotMembers.Need<Mobile>(page, "Sender"),
                        SnapshotMembers.Get(page, "PageMap") as Map,
                        SnapshotMembers.Need<Point3D>(page, "PageLocation"));
                }
            }

            foreach (var client in NetState.Instances)
            {
                // The menu freezes a player who has opened it.
                var player = client == null ? null : client.Mobile;
                if (player != null && player.Frozen && client.Gumps != null)
                {
                    foreach (var gump in client.Gumps)
                    {
                        open.Add(gump);
                        if (gump.GetType().Name == "StuckMenu" && !knownPleas.Contains(gump))
                        {
                            onPlea(player, player.Map, player.Location);
                        }
                    }
                }
            }

            knownPleas = open;
        }
    }
}
