// The shapes of the server's answers, for the type checker. The page does not load this file.

/**
 * @typedef {[x: number, y: number, z: number]} Position
 * @typedef {[x: number, y: number] | Position} Spot A cell, with or without a height.
 * @typedef {[west: number, north: number, east: number, south: number]} Box Its first and last cells.
 * @typedef {"top" | "lowest" | number} Floor
 * @typedef {{ map: number | string, at: Spot }} Place A text is the name of a map that the shard does not have.
 * @typedef {"live" | "files"} Source
 * @typedef {"item" | "door" | "multi" | "mobile"} Thing
 *
 * @typedef {{ version: number, reading: number, activity: "watching" | "waiting" | "reading", problems: string[] }} News
 * @typedef {{ name: string, within: string, map: number, at: Position | null, boxes?: Box[] }} Name A place or a region.
 * @typedef {{ colour: [number, number, number], label: string }} KeyEntry
 * @typedef {{ index: number, name: string, isOpen: boolean, size: [number, number] | null }} MapEntry
 * @typedef {{ maps: MapEntry[], names: Name[], warnings: string[], problems: string[], errors: string[],
 *   colours: string | null, commandPrefix: string,
 *   source: Source, sources: Source[], taken: number | null, newerFile: string | null,
 *   key: Record<"ground" | "terrain" | "things" | "regions", KeyEntry[]> }} Shard
 *
 * @typedef {{ at: Position, type: string, label: string }} Marker The label is a file and a line, or a serial.
 * @typedef {Marker & { entries: string[], boxes: Box[], heights: [number, number] | null }} Spawner
 * @typedef {Marker & { to: Place[], isGate: boolean }} Teleporter
 * @typedef {Marker & { box: Box, private: Box[] }} House
 * @typedef {{ at: Position, who: string, times: number, last: number | null, goal: Position | null,
 *   mover: string }} Stuck Times are in seconds since 1970.
 * @typedef {{ edition: number, count: number, groups: { box: Box, count: number }[] }} ChangedCells
 * @typedef {{ index: number, source: Source, edition: number, width: number, height: number, spawners: Spawner[],
 *   teleporters: Teleporter[], houses: House[], stuck: Stuck[], changed: ChangedCells | null,
 *   warnings: string[] }} Facet One map, as it is now.
 * @typedef {{ counts: Record<string, number>, elsewhere: number,
 *   things: { map: number, at: Spot, what: string, label: string }[] }} Found
 * @typedef {{ heights: (number | null)[], looks: string[], open: number[], oneWay: number[],
 *   things: (Thing | null)[] }} Square
 * @typedef {{ count: number, areas: { kind: "cut-off" | "joined", at: Position, size: number }[] }} RegionChanges
 *
 * @typedef {{ kind?: string, id: number, name: string, z: number, flags: string[],
 *   decoration?: { type: string, file?: string, line?: number, serial?: number } }} TileReport
 * @typedef {{ direction: string, landing: number | null, blocked?: { kind: string, reason: string } }} StepReport
 * @typedef {{ x: number, y: number, land: TileReport & { low: number, high: number, present: boolean },
 *   tiles: (TileReport & { top: number })[], mobiles: number[], surfaces: number[], no_surface?: string,
 *   floors: { z: number, steps: StepReport[] }[] }} Report
 * @typedef {{ z: number, shown: number | null, fault: string | null, nearest: Position | null,
 *   regionSize: number | null, report: Report }} Inspection
 *
 * @typedef {{ outcome: "found" | "unreachable" | "gave-up", start: Position, goal: Position, cost: number,
 *   isCheapest: boolean, positions: Position[], floorChanges: { from: number, at: Position }[], reasons: string[],
 *   enclosure: { end: "start" | "goal", at: Position, size: number } | null }} Journey
 * @typedef {{ kind: string, text: string, at: Position, mover: string | null }} Hindrance
 *
 * @typedef {{ key: string, kind: string, severity: string, map: number | null, at: Position | null, text: string,
 *   remedy: string | null, commands: string[],
 *   sources: string[], accepted: string | null }} Finding
 * @typedef {{ findings: Finding[], errors: string[] }} Audit
 * @typedef {{ map: number | null, places: Position[], boxes: Box[], trap: { map: number, box: Box }[],
 *   start: Place | null, wayIn: { from: Place, to: Place }[] }} FindingShape
 */

/**
 * An answer that has been asked for. With no value and no error it is on its way, and so it is while the value is old.
 * @template T
 * @typedef {{ value?: T, error?: string, isOld?: boolean }} Answer
 */

export {};
