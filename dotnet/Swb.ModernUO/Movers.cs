using Server;
using Server.Mobiles;

namespace Swb.ModernUO;

/// <summary>The server's mobiles, in our terms.</summary>
internal static class Movers
{
    private const int SpectralBody = 0x3DB;
    private const int StygianDragonBody = 826;

    /// <summary>The one group that barriers are closed to. They are listed anew for each mobile.</summary>
    public static Groups KeptOut => new(1);

    public static bool IsGhostly(Mobile mobile) => LifeOf(mobile) != 0 || mobile.Body.BodyID == SpectralBody;

    public static Point3D ToPoint(this Position position) => new(position.X, position.Y, position.Z);

    public static Position ToPosition(this Point3D point) => new(point.X, point.Y, point.Z);

    public static MobileState StateOf(Mobile mobile) =>
        LifeOf(mobile)
        | (mobile.Hidden ? MobileState.Hidden : 0)
        | (mobile.AccessLevel > AccessLevel.Player ? MobileState.Staff : 0);

    /// <summary>Null for a mobile that the server moves by a rule of its own.</summary>
    public static Mover? Of(Mobile mobile, Map map)
    {
        var (creature, body) = (mobile as BaseCreature, mobile.Body.BodyID);
        if (mobile.Player != mobile is PlayerMobile || body == StygianDragonBody && map == Map.TerMur)
        {
            return null;
        }

        var abilities = (mobile.CantWalk ? 0 : Abilities.Walk)
            | (mobile.CanSwim ? Abilities.Swim : 0)
            | (mobile.Flying ? Abilities.Fly : 0)
            | (creature?.CanOpenDoors == true || body == SpectralBody ? Abilities.Doors : 0)
            | (creature?.CanMoveOverObstacles == true ? Abilities.Obstacles : 0);
        var kind = mobile.Player ? MoverKind.Player
            : creature?.Controlled == false ? MoverKind.Creature
            : MoverKind.Pet;

        // A counselor counts as staff when hidden, but cuts no corners.
        var staff = mobile.AccessLevel >= AccessLevel.GameMaster ? MobileState.Staff : 0;
        return new Mover(kind, abilities, LifeOf(mobile) | staff);
    }

    private static MobileState LifeOf(Mobile mobile) => !mobile.Alive || mobile.IsDeadBondedPet ? MobileState.Dead : 0;
}
