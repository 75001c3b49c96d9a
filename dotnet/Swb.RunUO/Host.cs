using System.Collections.Generic;
using System.Reflection;
using Server;
using Server.Items;
using Server.Mobiles;
using Server.Movement;
using Server.PathAlgorithms;
using Server.PathAlgorithms.FastAStar;
using Server.Regions;

namespace SwbPlugin
{
    /// <summary>
    /// What the common source needs of ServUO and RunUO. ModernUO's Host says what each member is for.
    /// </summary>
    internal static partial class Host
    {
        public const string SettingsFile = "Config/Swb.cfg";

        /// <summary>Null in old releases, whose step rule does not look at mobiles.</summary>
        public static readonly PropertyInfo GoalProperty = typeof(MovementImpl).GetProperty("Goal");

        private const int SpectralBody = 0x3DB, TerMurId = 5;

        /// <summary>Two mobiles on a cell meet if their heights differ by less than this.</summary>
        private const int MobileHeight = 15;

        private static readonly FieldInfo LocationField =
            typeof(Mobile).GetField("m_Location", BindingFlags.Instance | BindingFlags.NonPublic);

        public static bool ReadsBakes
        {
            get { return false; }
        }

        public static bool EveryHouseBarsTheWild
        {
            get { return true; }
        }

        public static bool IsServUO
        {
#if SWB_SERVUO
            get { return true; }
#else
            get { return false; }
#endif
        }

        /// <summary>Whether steps are taken by the class FastMovementImpl, and not by MovementImpl.</summary>
        public static bool HasFastSteps { get; set; }

        public static bool HasSealedDoors
        {
            get { return IsServUO; }
        }

        public static bool IsSlowToHash
        {
            get { return true; }
        }

        public static PathAlgorithm OwnSearch
        {
            get { return FastAStarAlgorithm.Instance; }
        }

        public static Point3D RuleGoal
        {
            get
            {
                return GoalProperty == null ? new Point3D() : (Point3D)GoalProperty.GetValue(null, null);
            }

            set
            {
                if (GoalProperty != null)
                {
                    GoalProperty.SetValue(null, value, null);
                }
            }
        }

        public static string Setting(string name, string alike)
        {
            return alike;
        }

        public static bool IsTerMur(Map map)
        {
            return IsServUO && map.MapID == TerMurId;
        }

        /// <summary>Flight changes no step on RunUO, and its older releases have none.</summary>
        public static bool Flies(Mobile mobile)
        {
#if SWB_SERVUO
            return mobile.Flying;
#else
            return false;
#endif
        }

        public static bool PassesDoors(Body body)
        {
            return body.BodyID == SpectralBody || HasFastSteps && body.IsGhost;
        }

        public static bool PushesPastMobiles(Mobile mobile)
        {
            var creature = mobile as BaseCreature;
            return creature == null || creature.Controlled;
        }

        public static bool IsStoppedByMobile(Mobile mobile, Map map, Point3D landing)
        {
            return !PushesPastMobiles(mobile) && IsSolid(mobile) && MobilesIn(map, landing.X, landing.Y).Exists(
                other => other != mobile && other.X == landing.X && other.Y == landing.Y
                    && System.Math.Abs(other.Z - landing.Z) < MobileHeight && IsSolid(other));
        }

        public static void SetLocationField(Mobile mobile, Point3D location)
        {
            if (LocationField != null)
            {
                LocationField.SetValue(mobile, location);
            }
        }

        /// <summary>These servers record no searches.</summary>
        public static void Record(Mobile mobile, Map map, Point3D start, Point3D goal)
        {
        }

        public static List<Item> ItemsIn(Map map, int x, int y)
        {
            return map.GetSector(x, y).Items;
        }

        public static List<Mobile> MobilesIn(Map map, int x, int y)
        {
            return map.GetSector(x, y).Mobiles;
        }

        public static List<BaseMulti> MultisIn(Map map, int x, int y)
        {
            return map.GetSector(x, y).Multis;
        }

        public static void AddHouses(Map map, int x, int y, ref List<HouseRegion> houses)
        {
            var boxes = map.GetSector(x, y).RegionRects;
            for (var i = 0; i < boxes.Count; i++)
            {
                var house = boxes[i].Region as HouseRegion;
                if (house != null && (houses == null || !houses.Contains(house)))
                {
                    houses = houses ?? new List<HouseRegion>();
                    houses.Add(house);
                }
            }
        }

        public static void AddMultiTiles(Map map, int x, int y, List<StaticTile> tiles)
        {
            var piles = map.GetMultiTilesAt(x, y);
            foreach (StaticTile[] pile in piles)
            {
                tiles.AddRange(pile);
            }

            piles.Free();
        }

        public static ulong Hash(LandTile[] land)
        {
            ulong hash = 1;
            for (var i = 0; i < LiveBlocks.Cells; i += 4)
            {
                hash = (hash + ((ulong)Word(ref land[i]) << 32) + Word(ref land[i + 1])) * LiveBlocks.Mixer;
                hash = (hash + ((ulong)Word(ref land[i + 2]) << 32) + Word(ref land[i + 3])) * LiveBlocks.Mixer;
            }

            return hash;
        }

        private static uint Word(ref LandTile tile)
        {
            return (uint)((tile.ID << 8) + tile.Z);
        }

        private static bool IsSolid(Mobile mobile)
        {
            return (Movers.StateOf(mobile) & (Native.SWB_DEAD | Native.SWB_STAFF)) == 0;
        }
    }
}
