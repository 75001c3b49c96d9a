using System;
using System.Runtime.InteropServices;
using Server;

namespace SwbPlugin
{
    /// <summary>What a search goes round, besides the terrain, multis and items.</summary>
    [Flags]
    internal enum Obstacles
    {
        None = 0,
        Mobiles = 1,
        /// <summary>The doors whose cell the step rule itself closes to the mobile.</summary>
        SealedDoors = 2,
        /// <summary>The houses that keep the mobile out, and the doors that stay in its way.</summary>
        HousesAndDoors = 4,
    }

    /// <summary>The library's search, which asks for each sector as it first touches it. It is never freed.</summary>
    internal sealed class Search
    {
        /// <summary>A step is its direction, and then the x, y and z of its landing.</summary>
        private const int StepLength = 4;

        private readonly SectorReader sectors;
        private readonly PinnedList<SwbBarrier> barriers = new PinnedList<SwbBarrier>();
        private readonly IntPtr search, query, callbackAddress;

        /// <summary>Its address is valid only while this refers to it.</summary>
        private readonly SectorCallback callback;
        private int[] steps = new int[64 * StepLength];
        private Obstacles obstacles;
        private Point3D start;
        private SectorState lastAsked;
        private Exception failure;

        public Search(SectorReader sectors)
        {
            this.sectors = sectors;
            Library.Check(Native.swb_search_new(out search));
            Library.Check(Native.swb_query_new((IntPtr)Native.SWB_DEFAULT_CACHE_LIMIT, out query));
            callback = ReadSector;
            callbackAddress = Marshal.GetFunctionPointerForDelegate(callback);
        }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte SectorCallback(IntPtr context, int x, int y, ref SwbSector answer);

        /// <summary>The length of the last search's route, or of its part of one.</summary>
        public int StepCount { get; private set; }

        public Direction DirectionOf(int step)
        {
            return (Direction)steps[step * StepLength];
        }

        public Point3D LandingOf(int step)
        {
            var at = step * StepLength;
            return new Point3D(steps[at + 1], steps[at + 2], steps[at + 3]);
        }

        /// <summary>Searches to the end, on the map and for the mobile of the sectors' present request.</summary>
        public SwbOutcome Run(SwbRequest request, Obstacles avoided)
        {
            obstacles = avoided;
            start = new Point3D(request.start.x, request.start.y, request.start.z);
            lastAsked = null;
            failure = null;
            request.mover.state |= (avoided & ~Obstacles.Mobiles) == 0 ? 0 : Movers.KeptOut;
            Library.Check(Native.swb_search_start(search, ref request));
            var route = new SwbRoute();
            var status = Native.swb_search_advance_asking(
                search, sectors.Served.World, query, Native.SWB_WHOLE, callbackAddress, IntPtr.Zero, ref route);
            if (status != SwbStatus.SwbOk && lastAsked != null)
            {
                // The library asks for no more once it has refused a sector, whose blocks it may then lack.
                lastAsked.TrustedUntil = 0;
            }

            if (failure != null)
            {
                throw failure;
            }

            Library.Check(status);
            if (route.outcome != SwbOutcome.SwbFound && sectors.Blocks.HasTrusted)
            {
                var basis = new SwbArea();
                Library.Check(Native.swb_search_basis(search, ref basis));
                sectors.Blocks.RelyOn(basis.west, basis.north, basis.east, basis.south);
            }

            StepCount = (int)route.step_count;
            if (StepCount * StepLength > steps.Length)
            {
                steps = new int[2 * StepCount * StepLength];
            }

            if (StepCount > 0)
            {
                Marshal.Copy(route.steps, steps, 0, StepCount * StepLength);
            }

            return route.outcome;
        }

        /// <summary>An exception must not pass through native code, so it is kept for the search's caller.</summary>
        private byte ReadSector(IntPtr context, int x, int y, ref SwbSector answer)
        {
            try
            {
                var sector = lastAsked = sectors.Read(x, y);
                if ((obstacles & ~Obstacles.Mobiles) != 0)
                {
                    ListBarriers(sector);
                    answer.barriers = barriers.AddressOf(0);
                    answer.barrier_count = (IntPtr)barriers.Count;
                }

                sectors.Lend(sector, (obstacles & Obstacles.Mobiles) != 0, ref answer);
                return 1;
            }
            catch (Exception error)
            {
                failure = error;
                return 0;
            }
        }

        private void ListBarriers(SectorState sector)
        {
            var mobile = sectors.Mobile;
            var avoidsAll = (obstacles & Obstacles.HousesAndDoors) != 0;
            barriers.Count = 0;
            for (var i = 0; avoidsAll && sector.Houses != null && i < sector.Houses.Count; i++)
            {
                Houses.AddBarriers(sector.Houses[i], mobile, start, barriers);
            }

            // A door in the next sector can swing into this one.
            var opensDoors = avoidsAll && sectors.MindsDoors && Movers.OpensDoors(mobile);
            int west = sector.X - 1, north = sector.Y - 1, east = west + SectorState.Side + 1;
            var south = north + SectorState.Side + 1;
            if (opensDoors)
            {
                sectors.ReadAll(west, north, east, south);
            }

            foreach (var door in sectors.Doors)
            {
                if (west <= door.X && door.X <= east && north <= door.Y && door.Y <= south)
                {
                    if (door.IsSealed(mobile))
                    {
                        door.AddSeal(barriers);
                    }
                    else if (opensDoors)
                    {
                        door.AddBarriers(mobile, barriers);
                    }
                }
            }
        }
    }
}
