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
