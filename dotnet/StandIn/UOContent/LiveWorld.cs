// The scripts that snapshots and stuck places know by name, as far as all servers have them alike.

namespace Server
{
    public sealed record CityInfo(string City, Point3D Location, Map Map);
}

namespace Server.Items
{
    public partial class BaseDoor
    {
        public int ClosedId { get; set; }
    }

    public partial class BaseHouseDoor
    {
        public string Level { get; set; } = "Anyone";
    }

    public class Teleporter : Item
    {
        public bool Active { get; set; } = true;

        public Point3D PointDest { get; set; }

        public Map? MapDest { get; set; }

        public virtual bool CanTeleport(Mobile mobile) => true;

        public override bool OnMoveOver(Mobile mobile) => false;
    }

    public class SkillTeleporter : Teleporter
    {
        public override bool CanTeleport(Mobile mobile) => false;
    }

    public class KeywordTeleporter : Teleporter
    {
        public int Range { get; set; }

        public override bool OnMoveOver(Mobile mobile) => true;
    }

    public class QuestTeleporter : Item
    {
        public override bool OnMoveOver(Mobile mobile) => false;
    }

    public class Moongate : Item
    {
        public Point3D Target { get; set; }

        public Map? TargetMap { get; set; }
    }

    public class GateTravelMoongate : Moongate;

    public class PublicMoongate : Item;

    public sealed record PMEntry(Point3D Location);

    public sealed record PMList(Map Map, PMEntry[] Entries)
    {
        public static PMList[] AOSLists => [new(Map.Maps[0]!, [new(new(10, 11, 0)), new(new(12, 13, 0))])];

        public static PMList[] SELists => [new(Map.Maps[0]!, [new(new(14, 15, 0))])];
    }
}

namespace Server.Multis
{
    public partial class BaseHouse
    {
        public Region? Region => Map.Regions.OfType<Regions.HouseRegion>().FirstOrDefault(it => it.House == this);
    }
}

namespace Server.Regions
{
    public class GuardedRegion : Region;

    public class DungeonRegion : Region;
}

namespace Server.Mobiles
{
    public class Orc : BaseCreature;

    public class Dolphin : BaseCreature;

    public class Dragon : BaseCreature;
}

namespace Server.Engines.Help
{
    public enum PageType { Bug, Stuck }

    public sealed record PageEntry(Mobile Sender, PageType Type, Point3D PageLocation, Map PageMap);
}
