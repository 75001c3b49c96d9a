// The plug-ins of all servers are made of this common source, and of a class Host that has what differs between them.
// Old servers compile the source at boot, and some refer to few libraries. So it is C# 4 with no unsafe code, and
// uses only mscorlib and System of the .NET Framework 4.0: no LINQ, HashSet or extension method.
//
// Router takes the server's searches, and Planner chooses a route with one or more runs of the library's Search, which
// gets the world from SectorReader. Houses, Door and Walk know what refuses a step that the step rule allows.
// LiveWorld leads to the snapshots and the stuck places, for which what differs is in SnapshotHost.

using System;

namespace SwbPlugin
{
    /// <summary>Starts the plug-in's work. Nothing that goes wrong here reaches the server.</summary>
    internal static class Service
    {
        /// <summary>Whether the settings want the plug-in's routes. If not, the log says so.</summary>
        public static bool WantsRoutes(Settings settings)
        {
            if (settings.Mode == Mode.Off)
            {
                Log.Information("turned off by swb.mode. The server's own search is in use.");
            }

            return settings.Mode != Mode.Off;
        }

        /// <summary>
        /// Runs when the server has started, for its scripts have finished with the tile table only then. With no way
        /// to open the maps, routes stay the server's.
        /// </summary>
        public static void Start(Settings settings, Func<ServedMaps> openMaps)
        {
            Router router = null;
            if (openMaps != null)
            {
                Attempt(() => router = Route(openMaps(), settings));
            }

            Attempt(() => Commands.Register(router));
            Attempt(() => LiveWorld.Start(settings.Snapshots));
        }

        public static void Attempt(Action step)
        {
            try
            {
                step();
            }
            catch (Exception error)
            {
                Log.Warning(Log.Describe(error) + " The server's own search is in use.");
            }
        }

        private static Router Route(ServedMaps maps, Settings settings)
        {
            var router = new Router(maps, settings);
            Server.Timer.DelayCall(TimeSpan.FromSeconds(1), TimeSpan.FromSeconds(1), router.Watch);
            router.TakeOver();
            Log.Information("serving " + maps + "; " + settings + ".");
            return router;
        }
    }
}
