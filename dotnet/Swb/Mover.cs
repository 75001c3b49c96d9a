using Swb.Interop;

namespace Swb;

/// <summary>The sort of a mover. The sorts differ at corners and among other mobiles.</summary>
public enum MoverKind
{
    /// <summary>A creature with no master.</summary>
    Creature = (int)Native.SWB_CREATURE,
    /// <summary>A creature with a master.</summary>
    Pet = (int)Native.SWB_PET,
    /// <summary>A player.</summary>
    Player = (int)Native.SWB_PLAYER,
}

/// <summary>What a mover can do.</summary>
[Flags]
public enum Abilities
{
    /// <summary>It cannot move.</summary>
    None = 0,
    /// <summary>Can walk.</summary>
    Walk = (int)Native.SWB_WALK,
    /// <summary>Can swim.</summary>
    Swim = (int)Native.SWB_SWIM,
    /// <summary>Is in flight.</summary>
    Fly = (int)Native.SWB_FLY,
    /// <summary>Passes doors.</summary>
    Doors = (int)Native.SWB_DOORS,
    /// <summary>Moves over movable obstacles.</summary>
    Obstacles = (int)Native.SWB_OBSTACLES,
    /// <summary>Passes spell fields, as players do outside Felucca.</summary>
    Fields = (int)Native.SWB_FIELDS,
}

/// <summary>The state of a mobile. The dead, and hidden staff, are in nobody's way.</summary>
[Flags]
public enum MobileState
{
    /// <summary>Alive, in plain view, and not of the staff.</summary>
    None = 0,
    /// <summary>A ghost, or a dead pet.</summary>
    Dead = (int)Native.SWB_DEAD,
    /// <summary>Hidden from view.</summary>
    Hidden = (int)Native.SWB_HIDDEN,
    /// <summary>A member of the shard's staff.</summary>
    Staff = (int)Native.SWB_STAFF,
}

/// <summary>
/// Up to eight groups of movers, one bit for each. The host decides what they mean. Barriers are closed to groups.
/// </summary>
/// <param name="Bits">The groups in the set.</param>
public readonly record struct Groups(byte Bits)
{
    internal uint ToNative() => Bits * Native.SWB_FIRST_GROUP;
}

/// <summary>Who is stepping.</summary>
/// <param name="Kind">Its sort.</param>
/// <param name="Abilities">What it can do.</param>
/// <param name="State">Its state.</param>
public readonly record struct Mover(
    MoverKind Kind, Abilities Abilities = Abilities.Walk, MobileState State = MobileState.None)
{
    /// <summary>A living creature on foot, with no master.</summary>
    public static Mover Creature => new(MoverKind.Creature);

    /// <summary>A living pet on foot.</summary>
    public static Mover Pet => new(MoverKind.Pet);

    /// <summary>A living player on foot.</summary>
    public static Mover Player => new(MoverKind.Player);

    /// <summary>The groups that it is in, which decide the barriers that stop it.</summary>
    public Groups Groups { get; init; }

    internal SwbMover ToNative() =>
        new() { kind = (uint)Kind, abilities = (uint)Abilities, state = (uint)State | Groups.ToNative() };
}
