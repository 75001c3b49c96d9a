using Server;
using Server.Mobiles;

namespace SwbPlugin
{
    /// <summary>The server's mobiles, in the library's terms.</summary>
    internal static class Movers
    {
        /// <summary>The room that a mobile needs above its feet.</summary>
        public const int BodyHeight = 16;

        /// <summary>The one group that barriers are closed to. They are listed anew for each mobile.</summary>
        public const uint KeptOut = Native.SWB_FIRST_GROUP;

        private const int StygianDragonBody = 826;

        /// <summary>Whether it goes through doors that are shut, locked or not.</summary>
        public static bool IsGhostly(Mobile mobile)
        {
            return LifeOf(mobile) != 0 || Host.PassesDoors(mobile.Body);
        }

        /// <summary>Whether it gets through doors by opening them.</summary>
        public static bool OpensDoors(Mobile mobile)
        {
            var creature = mobile as BaseCreature;
            return creature != null && creature.CanOpenDoors && !IsGhostly(mobile);
        }

        public static SwbPosition PositionOf(Point3D point)
        {
            return new SwbPosition { x = point.X, y = point.Y, z = point.Z };
        }

        public static uint StateOf(Mobile mobile)
        {
            // Whether it is of the staff matters only while it is hidden.
            return !mobile.Hidden ? LifeOf(mobile)
                : LifeOf(mobile) | Native.SWB_HIDDEN | StaffFrom(AccessLevel.Counselor, mobile);
        }

        /// <summary>False for a mobile that the server moves by a rule of its own.</summary>
        public static bool Describe(Mobile mobile, Map map, out SwbMover mover)
        {
            var creature = mobile as BaseCreature;
            mover.abilities = (mobile.CantWalk ? 0 : Native.SWB_WALK)
                | (mobile.CanSwim ? Native.SWB_SWIM : 0)
                | (Host.Flies(mobile) ? Native.SWB_FLY : 0)
                | (creature != null && creature.CanOpenDoors || Host.PassesDoors(mobile.Body) ? Native.SWB_DOORS : 0)
                | (creature != null && creature.CanMoveOverObstacles ? Native.SWB_OBSTACLES : 0);
            mover.kind = mobile.Player ? Native.SWB_PLAYER
                : creature != null && !creature.Controlled ? Native.SWB_CREATURE
                : Native.SWB_PET;

            // A counselor counts as staff when hidden, but cuts no corners.
            mover.state = LifeOf(mobile) | StaffFrom(AccessLevel.GameMaster, mobile);
            return mobile.Player == mobile is PlayerMobile
                && !(mobile.Body.BodyID == StygianDragonBody && Host.IsTerMur(map));
        }

        private static uint StaffFrom(AccessLevel least, Mobile mobile)
        {
            return mobile.AccessLevel >= least ? Native.SWB_STAFF : 0;
        }

        private static uint LifeOf(Mobile mobile)
        {
            return !mobile.Alive || mobile.IsDeadBondedPet ? Native.SWB_DEAD : 0;
        }
    }
}
