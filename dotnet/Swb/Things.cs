using Swb.Interop;

namespace Swb;

/// <summary>A door, a crate, a spell field.</summary>
/// <param name="Serial">The host's own number for it. Multis, items and mobiles are numbered apart.</param>
/// <param name="Id">Its entry in the tile table.</param>
/// <param name="Position">Where it is.</param>
/// <param name="IsMovable">It can be picked up, so nobody lands on it.</param>
/// <param name="IsInvisible">Players cannot see it, so it does not block their sight.</param>
public readonly record struct SceneItem(
    uint Serial, ushort Id, Position Position, bool IsMovable = false, bool IsInvisible = false)
{
    internal SwbItem ToNative() => new()
    {
        serial = Serial,
        id = Id,
        position = Position.ToNative(),
        flags = (IsMovable ? Native.SWB_MOVABLE : 0) | (IsInvisible ? Native.SWB_INVISIBLE : 0),
    };
}

/// <summary>A player or a creature, as others meet it.</summary>
/// <param name="Serial">The host's own number for it.</param>
/// <param name="Position">Where it is.</param>
/// <param name="State">Its state.</param>
public readonly record struct SceneMobile(uint Serial, Position Position, MobileState State = MobileState.None)
{
    internal SwbMobile ToNative() => new() { serial = Serial, position = Position.ToNative(), state = (uint)State };
}

/// <summary>Which steps a barrier refuses.</summary>
public enum BarrierKind
{
    /// <summary>Those that land in it. It is also a wall beside a diagonal step, as a locked door is.</summary>
    Solid = (int)Native.SWB_SOLID,
    /// <summary>Those that land in it. A diagonal step may cut its corner.</summary>
    Forbidden = (int)Native.SWB_FORBIDDEN,
    /// <summary>Those that land in it from outside. A mover that is already there can walk about, and leave.</summary>
    NoEntry = (int)Native.SWB_NO_ENTRY,
}

/// <summary>A set of directions, with the bit 1 &lt;&lt; direction for each.</summary>
[Flags]
public enum Directions : byte
{
    /// <summary>No direction.</summary>
    None = 0,
    /// <summary>All eight.</summary>
    All = 0xFF,
}

/// <summary>A box of positions that is closed to some movers, such as a private house or a locked door.</summary>
/// <param name="Serial">The host's number for the place. Boxes with one serial are parts of one place.</param>
/// <param name="Area">Its cells.</param>
/// <param name="Bottom">The lowest height of a landing that it closes.</param>
/// <param name="Top">The highest.</param>
/// <param name="Kind">Which steps it refuses.</param>
/// <param name="ClosedTo">It stops a mover that is in any of these groups.</param>
public readonly record struct SceneBarrier(
    uint Serial, Area Area, short Bottom, short Top, BarrierKind Kind, Groups ClosedTo)
{
    /// <summary>It refuses only steps in these directions. A solid one is still a wall beside a diagonal.</summary>
    public Directions Ways { get; init; } = Directions.All;

    internal SwbBarrier ToNative() => new()
    {
        serial = Serial,
        area = Area.ToNative(),
        bottom = Bottom,
        top = Top,
        kind = (uint)Kind,
        closed_to = ClosedTo.ToNative(),
        open_ways = (byte)~Ways,
    };
}

/// <summary>The land of one cell, or one static.</summary>
/// <param name="Id">Its entry in the tile table.</param>
/// <param name="X">Its column in its block of 8 x 8 cells.</param>
/// <param name="Y">Its row in that block.</param>
/// <param name="Z">Its height.</param>
public readonly record struct MapTile(ushort Id, byte X, byte Y, sbyte Z);

/// <summary>One tile of a design, placed relative to the multi's position.</summary>
/// <param name="Id">Its entry in the tile table.</param>
/// <param name="X">Cells east.</param>
/// <param name="Y">Cells south.</param>
/// <param name="Z">Height above.</param>
public readonly record struct Part(ushort Id, short X, short Y, short Z);

/// <summary>
/// The parts of a customised house. Keep one for as long as the house keeps its design: a sector counts as unchanged
/// only if it lists the same object. Any number of threads can use it.
/// </summary>
public sealed unsafe class Design : IDisposable
{
    /// <summary>Makes a design. Parts on one cell count in the order given.</summary>
    public Design(ReadOnlySpan<Part> parts)
    {
        Library.CheckVersion();
        SwbDesign* pointer;

        // A Part has the layout of an SwbPart.
        fixed (Part* first = parts)
        {
            Native.swb_design_new((SwbPart*)first, (nuint)parts.Length, &pointer).Check();
        }

        Handle = new(pointer, &Native.swb_design_free);
    }

    internal Handle<SwbDesign> Handle { get; }

    /// <summary>Frees the design. Multis that have it keep it.</summary>
    public void Dispose() => Handle.Dispose();
}
