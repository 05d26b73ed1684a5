---@meta
-- tools/describe-api writes this from the comments on the bindings.

---@alias Time number|string Seconds, or text such as "90s", "6h" or "2d".
---@alias Args table<string, any> An action's roles and values, by name.
---@alias SignalScript fun(self: Object, actor: Object, args: Args): result: boolean|string|nil, why: string?
---@alias CommandScript fun(self: Object, params: table<string, any>)
---@alias VerbScript fun(actor: Object, args: Args): result: boolean|string|nil, why: string?

---@class VerbSummary
---@field name string
---@field words string[]
---@field group string?
---@field usage string?
---@field help string?

---@class Snapshot
---@field Name string?
---@field Class string The path of the object's definition.
---@field Id integer?
---@field Properties table<string, any>?
---@field Children Snapshot[]?

---@class Object
---The object's id, which is never reused.
---@field id integer
---The name by which `find` and wires refer to the object.
---@field name string
---The path of the object's definition, such as `mill/yard/gate`.
---@field path string?
---False once the object is destroyed. A destroyed object stays readable to the scripts that hold a reference to it.
---@field exists boolean
---The object that directly contains this object.
---@field location Object?
---The room that contains the object, or the object itself if it is a room.
---@field room Object?
---The object's zone. A player has no zone.
---@field zone Object?
---The definition that the object inherits from.
---@field prototype Object?
---For a door, the object that is its other side.
---@field other_side Object?
---Whether the object is a connected player.
---@field online boolean
---Whether the object is a player's character.
---@field is_player boolean
---Whether the object is a player or a `Def.Being`.
---@field is_being boolean
---Whether the object is a room.
---@field is_room boolean
---Whether the object is an exit or a door.
---@field is_exit boolean
---Whether the object is fixed to its container: an exit, a detail or an entity.
---@field is_part boolean
---@field [string] any Any other key is a property.
local Object = {}

MESSAGEMAN = {}

space = {}

---An object whose properties are variables that all zones share.
---@type Object
world = nil

---Runs `line` as if the object had typed it, with all of its signals. Returns whether the action succeeded, and also
---the parser's message if `line` did not parse.
---@param line string
---@return boolean
---@return string?
function Object:perform(line) end

---Runs `verb` as the object, with all of its signals, and returns whether the action succeeded. Unlike `perform`, it
---takes objects instead of words: `cat:act("eat", { what = donut })`.
---@param verb string
---@param roles Args?
---@return boolean
function Object:act(verb, roles) end

---Raises a script-defined signal, with the object as its actor, through every phase. Returns false if a script refused
---the signal.
---@param signal string
---@param args Args?
---@return boolean
function Object:raise(signal, args) end

---Shows a player their current room, as happens after a move.
function Object:glance() end

---Stores the actor's current action for `resume`, replacing any action that is already parked. Call it from a verb's
---`Check`, which then refuses the action.
function Object:park() end

---Continues the object's parked action from the verb's checks, or discards that action if `go_on` is false. Returns
---whether the action ran and succeeded.
---@param go_on boolean?
---@return boolean
function Object:resume(go_on) end

---Makes the object say `text`, optionally to `to`. Equivalent to `obj:act("say", { evoke = text, iob = to })`.
---@param text string
---@param to Object?
---@return boolean
function Object:say(text, to) end

---Runs the script that the running script overrides, if there is one, and returns its results.
---@return boolean|string|nil
---@return string?
function inherited() end

---Returns the verbs that can be typed anywhere. `which` limits the list to the verbs that have `word`, are in `group`,
---or are not in `except_group`.
---@param which { word: string?, group: string?, except_group: string? }?
---@return VerbSummary[]
function verbs(which) end

---Returns the set of words that the parser accepts as adverbs.
---@return table<string, true>
function adverbs() end

---Returns the room in which new players start.
---@return Object
function start_room() end

---Runs the command `name` immediately, on the object and then on its parts. Returns whether any of them has that
---command.
---@param name string
---@param params table?
---@return boolean
function Object:playcommand(name, params) end

---Fires the object's wires on `output`. The first object among the other arguments is the activator. The first string,
---number or boolean among them is passed to the wires that have no parameter.
---@param output string
---@param ... any
function Object:fire(output, ...) end

---Appends the command `name` to the object's queue. The command runs when the queue reaches it, and never before the
---running script ends. Returns the object, as every queue method does.
---@param name string
---@return Object
function Object:queuecommand(name) end

---Appends a pause of length `time` to the object's queue.
---@param time Time
---@return Object
function Object:sleep(time) end

---Appends a step of length `time` to the object's queue. Each `set` that follows is interpolated linearly over that
---step.
---@param time Time
---@return Object
function Object:linear(time) end

---Sets the numeric property `key` to `value` when the object's queue reaches this step, or gradually if the call
---follows `linear`.
---@param key string
---@param value number
---@return Object
function Object:set(key, value) end

---Empties the object's queue, and leaves each property at its current value.
---@return Object
function Object:stoptweening() end

---Empties the object's queue, and sets each property to the final value that the queue would have given it.
---@return Object
function Object:finishtweening() end

---Sends the message `name` immediately to every subscriber in the world, oldest first. Returns the number of
---subscribers.
---@param name string
---@param params table?
---@return integer
function broadcast(name, params) end

---Sends the message `name` to every subscriber, and returns the number of subscribers. It is an alias of `broadcast`.
---@param name string
---@param params table?
---@return integer
function MESSAGEMAN:Broadcast(name, params) end

---Returns whether the being's input `name` is active, and its value. The value is from 0 to 1000, or from -1000 to 1000
---for an axis. A stick has one value for each axis.
---@param name string
---@return boolean
---@return integer
---@return integer?
---@return integer?
function Object:input(name) end

---Holds down the button, chord, raw or analog input `name`, starting at the being's next frame. `value` is from 0 to
---1000.
---@param name string
---@param value integer?
function Object:press(name, value) end

---Releases the input `name`, which `press` is holding down.
---@param name string
function Object:release(name) end

---Presses each of the space-separated `inputs` in order, for one frame each: `dummy:tap "guard north+strike"`.
---@param inputs string
function Object:tap(inputs) end

---Returns the compass direction that "forward", "back", "left" or "right" means for the being, or the full name of a
---compass direction such as "ne". Returns nil for any other `way`.
---@param way string
---@return string?
function Object:toward(way) end

---Puts the being in `state` of the Def.States `states`, and shows that state's prompt. The state's scripts receive
---`data` as `params.data`, and its prompts can refer to the fields of `data`. `data.choices` lists what a transition
---with `Choices` offers.
---@param states Object
---@param state string
---@param data table?
function Object:enter_state(states, state, data) end

---Takes the being out of the Def.States `states`, or returns the being to its `Start` state.
---@param states Object
function Object:leave_state(states) end

---Returns the name of the being's current state in the Def.States `states`, or nil.
---@param states Object
---@return string?
function Object:current_state(states) end

---For a `Manual` Def.States, takes the transition that matches the being's buffered input. Returns whether a transition
---matched.
---@param states Object
---@return boolean
function Object:take_transition(states) end

---Sets the source of the being's inputs: a player, a tape (an input recording), or scripts only. Nil restores the
---default source. The end of a tape also restores it, and then runs the being's TapeEnded command.
---@param controller Object|table|"script"|nil
function Object:hand_to(controller) end

---Returns the player whose inputs the being receives, or else "script" or "tape".
---@return Object|"script"|"tape"
function Object:controller() end

---Starts recording the being's primary inputs on a tape. Typed commands are never recorded.
function Object:start_tape() end

---Stops recording the being's inputs, and returns the tape, which `hand_to` accepts. Returns nil if no recording was in
---progress.
---@return table?
function Object:stop_tape() end

---Returns the aliases, key bindings and schemas of the player's account. Only built-in verbs may call it.
---@return table
function Object:controls() end

---Returns what `key` is bound to for the player, "" if it is unbound, or nil if no key has that name. Only built-in
---verbs may call it.
---@param key string
---@return string?
function Object:key_meaning(key) end

---Returns a table that maps the name of each Def.Schema to its keys and the inputs that they press.
---@return table<string, table<string, string>>
function schemas() end

---Returns the objects directly inside the object, in order of arrival, excluding its parts.
---@return Object[]
function Object:contents() end

---Returns the object's exits, details and entities.
---@return Object[]
function Object:parts() end

---Returns the room's exits, each of which has the properties `direction` and `to`.
---@return Object[]
function Object:exits() end

---Returns whether the object is, or inherits from, `what`: an object, a kind, a path or a name.
---@param what Object|string
---@return boolean
function Object:isa(what) end

---Returns the first object at any depth inside the object for which `isa(what)` is true, or nil.
---@param what Object|string
---@return Object?
function Object:has(what) end

---Returns the object's `name`.
---@return string
function Object:GetName() end

---Returns the part or content of the object that is called `name`. If there is none, returns the first for which
---`isa(name)` is true, which finds the copy of that child in a clone.
---@param name string
---@return Object?
function Object:GetChild(name) end

---Moves the object to `destination`, which fires triggers but raises no signal. A player can be moved to any room; an
---offline player logs in there. Nil removes an object other than a player from the world.
---@param destination Object?
function Object:move(destination) end

---Raises `stop` on the object and on everything that it contains, and then destroys them. A player and the start room
---cannot be destroyed.
function Object:destroy() end

---Destroys `count` (by default 1) of the items at any depth inside the object for which `isa(what)` is true. If there
---are fewer, destroys none and returns false.
---@param what Object|string
---@param count integer?
---@return boolean
function Object:spend(what, count) end

---Returns a table on the object that only the running script's zone can access, for data such as quest progress.
---@return table
function Object:zone_state() end

---Recreates each content of the object's definition that has been destroyed or, if `taken` is true, moved elsewhere.
---Returns the number of new objects.
---@param taken boolean?
---@return integer
function Object:restock(taken) end

---Returns the rooms of the object's zone, oldest first.
---@return Object[]
function Object:rooms() end

---Returns the oldest object called `name` in the running script's zone, or whose full path is `name`.
---@param name string
---@return Object?
function find(name) end

---Returns the objects that a wire with `target` would reach, oldest first.
---@param target string
---@return Object[]
function find_all(target) end

---Creates and returns an object, with everything that `definition` contains. With `count`, the object is a stack of
---that quantity, and the identical stacks in `destination` are merged into it.
---@param definition Object|string
---@param destination Object?
---@param count integer?
---@return Object
function spawn(definition, destination, count) end

---Returns the character of the player called `name`, whether or not that player is online.
---@param name string
---@return Object?
function find_player(name) end

---Returns the characters of the online players, in the order in which they connected.
---@return Object[]
function players() end

---Disconnects the player. Only a `Personal` verb, such as quit, may call it, and only on the player who typed that
---verb.
function Object:disconnect() end

---Returns the player's preferences. Only built-in verbs may call it, or a `Personal` verb on its own actor.
---@return table
function Object:preferences() end

---Returns whether an admin has muted the player. The engine refuses a muted player's commands that have an `evoke`
---role; any other verb that relays a player's text should check this.
---@return boolean
function Object:is_muted() end

---Returns the object and everything that it contains, except players, as `{ Name, Class, Id, Properties, Children }`.
---`Class` is the path of its definition, and `Properties` holds the values that differ from that definition.
---@return Snapshot
function Object:snapshot() end

---Creates an object, with its parts and contents, from `snapshot`. It can create only what `spawn` could create, and
---set only what an assignment could set.
---@param snapshot Snapshot
---@param destination Object?
---@return Object
function expand(snapshot, destination) end

---Returns the projected x, y and z index of `options.position`. The other options are `offset`, `tile_size`, `z_step`,
---`coef` (the body's height) and `whisker`, which is nil, a z index or "terrain".
---@param options table
---@return number
---@return number
---@return integer
function space.project(options) end

---Returns the minimum and maximum corners of the body of `obj`, or of the body that contains `obj`. Returns nil if
---`obj` has no position.
---@param obj Object
---@return number[]?
---@return number[]?
function space.bounds(obj) end

---Adds the momentum `impulse`, in kilogram metres per second, to the body of `obj`. Raises an error if `obj` has no
---movable body, or if its speed would exceed 100 m/s.
---@param obj Object
---@param impulse number[]
function space.impulse(obj, impulse) end

---Returns the object that the body of `obj` touches in `direction`; for "down", the object that it stands on. For the
---floor or a wall, returns the room.
---@param obj Object
---@param direction string
---@return Object?
function space.touching(obj, direction) end

---Returns whether the bounds of `a` and `b` intersect. Use it to test whether a body is inside a volume.
---@param a Object
---@param b Object
---@return boolean
function space.overlaps(a, b) end

---Walks `being` to a position from which it can touch `target`. With the direction `push`, that position is out of the
---path of a push in that direction.
---@param being Object
---@param target Object
---@param push string?
---@return boolean
function space.reach(being, target, push) end

---Walks `being` to stand over the position `place`, if there is a path. The position's height is ignored.
---@param being Object
---@param place number[]
---@return boolean
function space.walk(being, place) end

---Walks `being` to the solid `target` and onto its top, if that top is within `height` of the being's feet and has
---enough free space.
---@param being Object
---@param target Object
---@param height number
---@return boolean
function space.mount(being, target, height) end

---Walks `being` over the nearest edge, where it falls or, if `climbing` is true, climbs to the ground. Returns false if
---`being` is on the floor.
---@param being Object
---@param climbing boolean?
---@return boolean
function space.dismount(being, climbing) end

---Puts the body of `obj` on top of the solid `target`, as near as possible to its current position. Returns false if
---there is no free space.
---@param obj Object
---@param target Object
---@return boolean
function space.stack(obj, target) end

---Moves `obj` by the distance that shifts its sprite by `x` and `y` pixels, at the same height and within the room.
---@param obj Object
---@param x number
---@param y number
function space.drag(obj, x, y) end

---Returns the sprites that `view` draws for `viewer`, in drawing order. Each has the fields `object`, `x`, `y`,
---`width`, `height`, `z`, `glyph`, `colour` and `cut`.
---@param viewer Object
---@return table[]
function space.draw_list(viewer) end

---Returns the picture of the room of `viewer`, sized to fit the viewer's client. Returns nil if the room has no size,
---or is dark.
---@param viewer Object
---@param form "colour"|"ascii"|"prose"|nil
---@return string?
function space.view(viewer, form) end

---Returns the map of the explored rooms around `player`, sized to fit the player's client.
---@param player Object
---@param form "colour"|"ascii"|"prose"|nil
---@return string?
function space.map(player, form) end

---Reduces the stack to `count` items, and returns a new stack of the remainder in the same container. Returns nil if
---there is no remainder.
---@param count integer
---@return Object?
function Object:split(count) end

---Merges into the stack every identical stack in the same container.
function Object:merge() end

---Shows `text` to a player; an offline player receives it at their next login. Markup takes its roles from `roles`, or
---else from the running action.
---@param text string
---@param roles Args?
function Object:tell(text, roles) end

---Shows `text` to every player in the object's room, or in the object itself if it is a room, a zone or `world`.
---Excludes the players who have the property `unless`, and those who ignore `roles.speaker`.
---@param text string
---@param roles Args?
---@param unless string?
function Object:emit(text, roles, unless) end

---Returns whether the object's room, or the object itself if it is a room, is `dark` with no `lit` object in view.
---@return boolean
function Object:is_dark() end

---Returns `text` with its markup rendered for the object, as `tell` would show it.
---@param text string
---@param roles Args?
---@return string
function Object:render(text, roles) end

---Sends a GMCP message to a player, or to every player whom `emit` would reach, if their client subscribes to
---`package`. Excludes the players who ignore `speaker`, and those who have the property `unless`.
---@param package string
---@param data any
---@param speaker Object?
---@param unless string?
function Object:send_gmcp(package, data, speaker, unless) end

---Returns the properties of a player's display, as adjusted by their preferences. A size of 0 means unknown. Returns
---nil if the player is offline.
---@return { width: integer, height: integer, colours: integer, screen_reader: boolean }?
function Object:client() end

---Compiles the markup in `text`. This is the only way to turn a script's string into markup.
---@param text string
---@return string
function markup(text) end

---Returns the first of the phrases that occurs in `text` as whole words, case-insensitively: "Othello" does not mention
---"hello".
---@param text string?
---@param ... string
---@return string?
function mentions(text, ...) end

---Returns `phrase` with its indefinite article: "an apple", "a unicorn".
---@param phrase string
---@return string
function indefinite(phrase) end

---Returns the plural of `phrase`: "loaves of bread" for "loaf of bread".
---@param phrase string
---@return string
function plural(phrase) end

---Joins `items` into an English list: "red, green and blue".
---@param items string[]
---@return string
function listing(items) end

---Runs `action` after `time`, with copies of the values that the function has captured.
---@param time Time
---@param action function
function after(time, action) end

---Returns the game time, in seconds since the Unix epoch. The value does not change while a script runs.
---@return number
function now() end

---Runs the rest of the script after `time`. The call must be a statement of the script's own body.
---@param time Time
function wait(time) end

---Runs `command` on the object at the interval `time`, until `cancel` stops it, another `every` replaces it, or the
---object is destroyed.
---@param time Time
---@param command string
function Object:every(time, command) end

---Stops the repetition of `command` that `every` started. Returns whether the command was repeating.
---@param command string
---@return boolean
function Object:cancel(command) end

---Returns the value of `key` in the section `group` of metrics.ini.
---@param group string
---@param key string
---@return any
function metric(group, key) end

---Writes `text` to the log, and to the zone's builders who are tracing, even if the script then fails. During a whisper
---or another private action, the text is withheld.
---@param text any
function Trace(text) end

---`Def.Room{...}`, `Def.Thing{...}` and the rest make definitions, which `..` merges.
---@type table<string, fun(elements: table): table>
Def = nil

---What another file returns. The path is relative to the caller, and that file gets the other arguments as its `...`.
---@param path string
---@param ... any
---@return any
function LoadActor(path, ...) end
