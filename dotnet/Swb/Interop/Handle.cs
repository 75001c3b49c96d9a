using System.Runtime.InteropServices;

namespace Swb.Interop;

/// <summary>Owns a native object, and frees it once no call is using it.</summary>
internal sealed unsafe class Handle<T> : SafeHandle where T : unmanaged
{
    private readonly delegate*<T*, SwbStatus> free;

    public Handle(T* pointer, delegate*<T*, SwbStatus> free) : base(0, ownsHandle: true)
    {
        this.free = free;
        SetHandle((nint)pointer);
    }

    public override bool IsInvalid => handle == 0;

    /// <summary>Keeps the object from being freed until the lease is disposed of.</summary>
    public Lease Use()
    {
        var isHeld = false;
        DangerousAddRef(ref isHeld);
        return new Lease(this);
    }

    protected override bool ReleaseHandle() => free((T*)handle) == SwbStatus.SwbOk;

    public readonly struct Lease(Handle<T> owner) : IDisposable
    {
        public T* Pointer => (T*)owner.handle;

        public void Dispose() => owner.DangerousRelease();
    }
}
