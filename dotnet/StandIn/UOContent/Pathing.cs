using Server.PathAlgorithms;
#if SERVUO
using Walker = Server.IPoint3D;
#else
using Walker = Server.Mobile;
#endif

namespace Server
{
    public static class MovementPath
    {
        public static PathAlgorithm? OverrideAlgorithm { get; set; }

        public static void Path_OnCommand(CommandEventArgs e) => e.Mobile.BeginTarget(-1, true, default, Path_OnTarget);

        public static void Path_OnTarget(Mobile from, object targeted) => OverrideAlgorithm = null;
    }
}

namespace Server.PathAlgorithms
{
    public abstract class PathAlgorithm
    {
        public abstract bool CheckCondition(Walker m, Map map, Point3D start, Point3D goal);

        public abstract Direction[]? Find(Walker m, Map map, Point3D start, Point3D goal);
    }

    public sealed class BitmapAStarAlgorithm : PathAlgorithm
    {
        public static BitmapAStarAlgorithm Instance { get; } = new();

        /// <summary>The answer to every search, by which a test can tell who has answered.</summary>
        public Direction[] Answer { get; set; } = [Direction.Up];

        public override bool CheckCondition(Walker m, Map map, Point3D start, Point3D goal) => true;

        public override Direction[] Find(Walker m, Map map, Point3D start, Point3D goal) => Answer;
    }
}

namespace Server.Engines.Pathing
{
    public static class PathfindRecorder
    {
        public static int Count { get; private set; }

        public static void RecordIfEnabled(Mobile m, Map map, Point3D start, Point3D goal) => Count++;
    }
}

namespace Server.Mobiles
{
    public class PlayerMobile : Mobile;

    public partial class BaseCreature : Mobile
    {
        public bool Controlled { get; set; }

        public bool NoHouseRestrictions { get; set; }

        public bool IsHouseSummonable { get; set; }

        public bool CanOpenDoors { get; set; }

        public bool CanMoveOverObstacles { get; set; }
    }
}

namespace Server.Movement
{
    public class MovementImpl
    {
        public static bool AlwaysIgnoreDoors { get; set; }

        public static bool IgnoreMovableImpassables { get; set; }

        public static Point3D Goal { get; set; }
    }
}

namespace Server.Spells
{
    public static class SpellHelper
    {
        /// <summary>The place that each target stands for, where a test has given it one.</summary>
        public static Dictionary<IPoint3D, IPoint3D> Surfaces { get; } = [];

        public static void GetSurfaceTop(ref IPoint3D p) => p = Surfaces.TryGetValue(p, out var top) ? top : p;
    }
}

namespace Server.Commands
{
    /// <summary>The namespace must exist, since other servers keep their command system in it.</summary>
    public static class CommandHandlers;
}
