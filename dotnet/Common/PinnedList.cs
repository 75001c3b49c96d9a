using System;
using System.Runtime.InteropServices;

namespace SwbPlugin
{
    /// <summary>
    /// A list that the garbage collector does not move, since native code reads it after a callback has returned. It is
    /// never freed, so make few.
    /// </summary>
    internal sealed class PinnedList<T> where T : struct
    {
        private readonly int size = Marshal.SizeOf(typeof(T));
        private GCHandle pin;
        private IntPtr first;

        public PinnedList()
        {
            Values = new T[0];
        }

        /// <summary>The first Count are in use. Another array takes its place when the list grows.</summary>
        public T[] Values { get; private set; }

        public int Count { get; set; }

        public void Add(T value)
        {
            Reserve(1);
            Values[Count++] = value;
        }

        /// <summary>Makes room for so many more values.</summary>
        public void Reserve(int more)
        {
            if (Count + more > Values.Length)
            {
                Grow(Count + more);
            }
        }

        /// <summary>Valid until the list grows.</summary>
        public IntPtr AddressOf(int index)
        {
            return first + index * size;
        }

        private void Grow(int least)
        {
            var larger = new T[Math.Max(64, 2 * least)];
            Array.Copy(Values, larger, Count);
            if (pin.IsAllocated)
            {
                pin.Free();
            }

            Values = larger;
            pin = GCHandle.Alloc(larger, GCHandleType.Pinned);
            first = pin.AddrOfPinnedObject();
        }
    }
}
