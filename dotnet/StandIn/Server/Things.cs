namespace Server
{
    public enum AccessLevel { Player, Counselor, GameMaster, Administrator }

    public readonly record struct Serial(uint Value)
    {
        private static uint last;

        public static Serial Next() => new(++last);
    }

    public readonly record struct Body(int BodyID)
    {
        public bool IsGhost => BodyID == 0x192;
    }

    public readonly record struct MultiTileEntry(int Id, int X, int Y, int Z);

    public sealed partial class MultiComponentList
    {
        public required MultiTileEntry[] List { get; set; }
    }

    public partial class Item
    {
        public Serial Serial { get; } = Serial.Next();

        public virtual int ItemID { get; set; }

        public Point3D Location { get; set; }

        public int X => Location.X;

        public int Y => Location.Y;

        public int Z => Location.Z;

        public bool Visible { get; set; } = true;

        public virtual bool Movable { get; set; }

        public ItemData ItemData => TileData.ItemTable[ItemID];
    }

    public partial class Mobile : IPoint3D
    {
        private Point3D m_Location;

        public Serial Serial { get; } = Serial.Next();

        public Point3D Location { get => m_Location; set => m_Location = value; }

        public int X => Location.X;

        public int Y => Location.Y;

        public int Z => Location.Z;

        Point3D IPoint3D.Point => Location;

        public Map Map => Map.Maps[0]!;

        public Body Body { get; set; }

        public AccessLevel AccessLevel { get; set; }

        public bool Player { get; set; }

        public bool Alive { get; set; } = true;

        public bool IsDeadBondedPet { get; set; }

        public bool Hidden { get; set; }

        public bool CantWalk { get; set; }

        public bool CanSwim { get; set; }

        public bool Flying { get; set; }

        public List<string> Messages { get; } = [];

        public Action<Mobile, object>? OnTarget { get; private set; }

        public void SendMessage(string text) => Messages.Add(text);

        public void BeginTarget(int range, bool ground, Targeting.TargetFlags flags, Action<Mobile, object> then) =>
            OnTarget = then;
    }
}

namespace Server.Items
{
    public class BaseMulti : Item
    {
        public required MultiComponentList Components { get; set; }
    }
}

namespace Server.Targeting
{
    public enum TargetFlags { None }
}

namespace Server.Movement
{
    public static partial class Movement
    {
        /// <summary>Whether a mobile may step onto a cell. All ground is level here.</summary>
        public static Func<Mobile, int, int, bool> Rule { get; set; } = (_, _, _) => true;

        public static bool CheckMovement(Mobile mobile, Map map, Point3D from, Direction direction, out int z)
        {
            (var x, var y, z) = from;
            Offset(direction, ref x, ref y);
            return Rule(mobile, x, y);
        }

        public static void Offset(Direction direction, ref int x, ref int y)
        {
            var angle = (int)direction * Math.PI / 4;
            (x, y) = (x + (int)Math.Round(Math.Sin(angle)), y - (int)Math.Round(Math.Cos(angle)));
        }
    }
}
