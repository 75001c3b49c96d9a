namespace Server.Items
{
    public partial class BaseDoor : Item
    {
        public bool Locked { get; set; }

        public bool Open { get; set; }

        public Point3D Offset { get; set; }

        public BaseDoor? Link { get; set; }

        public bool IsFreeToClose() => Map.Maps[0]!.Mobiles.Count == 0;

        public virtual bool UseLocks() => true;
    }

    public partial class BaseHouseDoor : BaseDoor
    {
        public List<Mobile> Allowed { get; } = [];

        public bool CheckAccess(Mobile mobile) => Allowed.Contains(mobile);

        public override bool UseLocks() => false;
    }
}

namespace Server.Multis
{
    public partial class BaseHouse : Items.BaseMulti
    {
        public bool IsAosRules { get; set; } = true;

        public bool Public { get; set; }

        /// <summary>The cells that count as inside, from the house's own height upward.</summary>
        public Rectangle2D Building { get; init; }

        public List<Mobile> Access { get; } = [];

        public List<Mobile> Bans { get; } = [];

        public List<Mobile> Aggressors { get; } = [];

        public bool HasAccess(Mobile mobile) => Access.Contains(mobile);

        public bool IsBanned(Mobile mobile) => Bans.Contains(mobile);

        public bool IsCombatRestricted(Mobile mobile) => Aggressors.Contains(mobile);

        public bool IsInside(Point3D point, int height) => Building.Contains(point) && point.Z + height > Location.Z;
    }

    public class HouseFoundation : BaseHouse
    {
        public Mobile? Customizer { get; set; }
    }
}

namespace Server.Regions
{
    public class HouseRegion : Region
    {
        public required Multis.BaseHouse House { get; init; }
    }
}
