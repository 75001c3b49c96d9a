using System;
using System.Collections;
using System.Collections.Generic;
using System.Reflection;
using Server;

namespace SwbPlugin
{
    /// <summary>The stock things that move a player, and a shard's own that are made like them.</summary>
    internal static class SnapshotTeleporters
    {
        private const int GateRange = 1, UsualClickRange = 2, LongClickRange = 3;

        private static readonly string[] Endings =
        {
            "Teleporter", "Tele", "Moongate", "TeleporterComponent", "AntHoleComponent",
        };

        /// <summary>Gates that a player has opened for some seconds.</summary>
        private static readonly string[] PassingGates =
        {
            "GateTravelMoongate", "MoonstoneGate", "HornOfRetreatMoongate", "SummonedPaladinMoongate",
            "GreenThornsSHTeleporter",
        };

        /// <summary>The public moongates' lists, by the number of the expansion that brought each.</summary>
        private static readonly string[] GateLists =
        {
            "NoTrammelLists", "T2ALists", "UORLists", null, "LBRLists", "AOSLists", "SELists", null, "SALists", null,
            "TOLLists",
        };

        /// <summary>
        /// How to read the items of a class, or null if they are no teleporters. It gives null for one that is off.
        /// </summary>
        public static Func<Item, SnapshotLine> ReaderOf(Type type, Func<Map, bool> isOffered)
        {
            var isSpell = type.DeclaringType != null && SnapshotMembers.Is(type.DeclaringType, "Spell");
            if (isSpell || IsOneOf(type, PassingGates))
            {
                return null;
            }

            if (IsOneOf(type, "PublicMoongate"))
            {
                var destinations = PublicDestinations(type, isOffered);
                return item => Line(item, destinations, GateRange, false).Add("public", true);
            }

            if (IsOneOf(type, "Moongate"))
            {
                return item => Linked(item, item, "TargetMap", "Target", GateRange, false);
            }

            if (IsOneOf(type, "HouseTeleporter"))
            {
                return item => Linked(item, SnapshotMembers.Get(item, "Target"), "Map", "Location", null, true);
            }

            if (IsOneOf(type, "SHTeleComponent"))
            {
                return item =>
                    Linked(item, SnapshotMembers.Get(item, "TeleDest"), "Map", "TelePoint", LongClickRange, false);
            }

            if (IsOneOf(type, "TeleportRope"))
            {
                return item => Linked(item, item, "ToMap", "ToLocation", LongClickRange, false);
            }

            return OtherReader(type);
        }

        public static SnapshotLine Line(Item item, List<int[]> destinations, int? range, bool mayRefuse)
        {
            return SnapshotLine.Of("teleporter", item)
                .Add("id", item.ItemID & 0xFFFF)
                .Add("to", destinations)
                .Add("range", range < 0 ? 0 : range)
                .Add("mayRefuse", mayRefuse);
        }

        public static int[] Destination(Map map, Point3D point)
        {
            return new[] { map.MapIndex, point.X, point.Y, point.Z };
        }

        /// <summary>Teleporter and its kinds, and classes named like one that act on a step or a click.</summary>
        private static Func<Item, SnapshotLine> OtherReader(Type type)
        {
            var isStock = IsOneOf(type, "Teleporter");
            var answersStep = Overrides(type, "OnMoveOver");
            var answersClick = Overrides(type, "OnDoubleClick");
            var isNamed = Array.Exists(Endings, ending => type.Name.EndsWith(ending, StringComparison.Ordinal));
            if (!isStock && !(isNamed && (answersStep || answersClick)))
            {
                return null;
            }

            var answersWord = IsOneOf(type, "KeywordTeleporter");
            var clickRange = !answersClick || (answersStep && !isStock) ? (int?)null
                : IsOneOf(type, "KhaldunPitTeleporter", "ClickTeleporter") ? LongClickRange
                : UsualClickRange;
            var hasOwnSteps = answersStep && !answersWord && !answersClick && !IsOneOf(type, "TimeoutTeleporter");
            var mayRefuse = isStock
                ? hasOwnSteps || Overrides(type, "CanTeleport")
                : !IsOneOf(type, "KhaldunPitTeleporter");
            var hasOwnWay = !isStock || hasOwnSteps
                || Overrides(type, "DoTeleport") || Overrides(type, "StartTeleport");
            return item =>
            {
                // One that can be picked up is a deed or a trinket.
                if (IsOff(item) || (!isStock && item.Movable))
                {
                    return null;
                }

                var point = SnapshotMembers.Get(item, "PointDest") as Point3D? ?? Point3D.Zero;
                var map = SnapshotMembers.Get(item, "MapDest") as Map;
                var destinations = new List<int[]>(1);
                if (point != Point3D.Zero || SnapshotLine.IsReal(map) || !hasOwnWay)
                {
                    var to = point == Point3D.Zero ? item.Location : point;
                    destinations.Add(Destination(SnapshotLine.IsReal(map) ? map : item.Map, to));
                }

                var range = answersWord ? SnapshotMembers.Need<int>(item, "Range") : clickRange;
                return Line(item, destinations, range, mayRefuse);
            };
        }

        /// <summary>A teleporter that does nothing while `target` has no map.</summary>
        private static SnapshotLine Linked(
            Item item, object target, string mapName, string pointName, int? range, bool mayRefuse)
        {
            var map = SnapshotMembers.Get(target, mapName) as Map;
            if (IsOff(item) || !SnapshotLine.IsReal(map))
            {
                return null;
            }

            var destination = Destination(map, SnapshotMembers.Need<Point3D>(target, pointName));
            return Line(item, new List<int[]> { destination }, range, mayRefuse);
        }

        /// <summary>Where a grown player with the latest client may go.</summary>
        private static List<int[]> PublicDestinations(Type gate, Func<Map, bool> isOffered)
        {
            while (gate.Name != "PublicMoongate")
            {
                gate = gate.BaseType;
            }

            var owner = gate.Assembly.GetType(gate.Namespace + ".PMList");
            var expansion = (int)Core.Expansion;
            object lists = null;
            for (var i = 0; i < GateLists.Length && (i <= expansion || lists == null); i++)
            {
                lists = (GateLists[i] == null ? null : SnapshotMembers.Get(owner, GateLists[i])) ?? lists;
            }

            var destinations = new List<int[]>();
            foreach (var list in lists as IEnumerable ?? Type.EmptyTypes)
            {
                var map = SnapshotMembers.Get(list, "Map") as Map;
                foreach (var entry in SnapshotMembers.Need<IEnumerable>(list, "Entries"))
                {
                    if (SnapshotLine.IsReal(map) && isOffered(map))
                    {
                        destinations.Add(Destination(map, SnapshotMembers.Need<Point3D>(entry, "Location")));
                    }
                }
            }

            return destinations;
        }

        private static bool IsOff(Item item)
        {
            return false.Equals(SnapshotMembers.Get(item, "Active"));
        }

        private static bool IsOneOf(Type type, params string[] names)
        {
            return Array.Exists(names, name => SnapshotMembers.Is(type, name));
        }

        /// <summary>Whether a class has a method of its own, beyond those of the plain teleporter and items.</summary>
        private static bool Overrides(Type type, string method)
        {
            const BindingFlags Own = BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly;
            return type != typeof(Item) && type.Name != "Teleporter" && type.Name != "AddonComponent"
                && (type.GetMember(method, Own).Length > 0 || Overrides(type.BaseType, method));
        }
    }
}
