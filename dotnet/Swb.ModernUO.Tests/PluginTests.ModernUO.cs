using System.Diagnostics;
using Server;
using Server.Engines.Pathing;
using static Swb.Testing.Harness;
using static Swb.Tests.TestServer;

namespace Swb.Tests;

internal sealed partial class PluginTests
{
    private const string SettingsFile = "Configuration/modernuo.json";
    private const int BootLines = 2, WildPastAPublicHouse = Straight;

    private static string LibraryPath => Directory.GetFiles(PathOf("Assemblies"), "*swb_ffi.*").Single();

    public void BakesBeforeTheServerLooksAndThenServesRoutes()
    {
        LoadAssemblies();
        Expect(File.Exists(PathOf("Data/Pathfinding/0.swb")) && ServerAnswers);
        EventSink.InvokeServerStarted();
        Contains(server.LogLines[^1], "serving Sample; mode on, range 38");
        Equal(server.LogLines.Length, BootLines);
        Expect(GetsUpstairs);
        Equal(PathfindRecorder.Count, 1);
    }

    public void BakingAtBootCanBeTurnedOff()
    {
        Boot(("swb.bakeAtBoot", "False"));
        Contains(server.Log, "Sample (no bake)");
        Expect(GetsUpstairs);
    }

    public void ItFollowsTheLiveTileTableAndWritesTheDifference()
    {
        LoadAssemblies();
        var (wall, vault) = (TileData.ItemTable[Wall], new Point3D(86, 152, 0));
        TileData.ItemTable[Wall] = wall with { Flags = TileFlag.None };
        EventSink.InvokeServerStarted();
        Contains(server.Log, "differs from the bakes' at 0x0001.");
        Expect(server.Find(orc, vault) is not null);
        Contains(server.Command("Swb", "corrections"), "swb-corrections.json");
        var written = File.ReadAllText(PathOf("Configuration/swb-corrections.json"));
        Contains(written, """{ "id": "0x0001", "height": 20, "flags": [] }""");

        TileData.ItemTable[Wall] = wall;
        Server.Timer.RunAll();
        Equal(server.Find(orc, vault), null);
        Contains(server.Command("Swb"), "serving Sample;");
    }

    public void AFreshCloneBootsAndSaysThatThePlugInIsNotInstalled()
    {
        Array.ForEach([LibraryPath, .. Directory.GetFiles(PathOf("Assemblies"), "Swb.*")], File.Delete);
        ExpectOneLineAndTheServersSearch("the plug-in is not installed");
    }

    public void WithADamagedPlugInTheServerSearches()
    {
        File.WriteAllText(PathOf("Assemblies/Swb.ModernUO.dll"), "not an assembly");
        ExpectOneLineAndTheServersSearch("Run 'swb plugin install' again");
    }

    public void WithAFaultyCorrectionsFileTheServerSearches()
    {
        File.WriteAllText(PathOf("Configuration/swb-corrections.json"), "{\n  \"items\": 1 }");
        ExpectOneLineAndTheServersSearch("swb-corrections.json");
    }

    public void ALoggerThatNoLongerFitsStopsNothing()
    {
        Server.Logging.LogFactory.IsBroken = true;
        Boot();
        Contains(server.Log, "serving Sample;");
        Expect(GetsUpstairs);
    }

    public void OnAMapWithAnotherFingerprintTheServerSearches()
    {
        server.Map.Tiles.MapFilesFingerprint++;
        Boot();
        Contains(server.LogLines[1], "Sample: the fingerprint of its files is");
        Expect(ServerAnswers);
        Contains(server.Command("Swb"), "Map not served 1");
    }

    public void WithADamagedNativeLibraryTheServerSearches()
    {
        File.WriteAllText(LibraryPath, "not a library");
        ExpectOneLineAndTheServersSearch("is not made for this system");
    }

    public void WithANativeLibraryThatIsCutShortTheServerSearches()
    {
        File.WriteAllBytes(LibraryPath, File.ReadAllBytes(LibraryPath)[..100_000]);
        ExpectOneLineAndTheServersSearch(OperatingSystem.IsLinux() ? "is cut short" : "the native library");
    }

    public void WithANativeLibraryOfAnotherVersionTheServerSearches()
    {
        File.WriteAllText(PathOf("other.c"), "unsigned swb_version(void) { return 2 << 16; }");
        Process.Start("cc", ["-shared", "-fPIC", PathOf("other.c"), "-o", LibraryPath]).WaitForExit();
        ExpectOneLineAndTheServersSearch("has version 2.0");
    }
}
