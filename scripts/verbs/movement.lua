-- The verbs that move beings between rooms, and following.
local consent = LoadActor "../lib/consent.lua"
local movement = LoadActor "../lib/movement.lua"
local recipients = LoadActor "../lib/recipients.lua"

-- Clears the actor's pose and moves any dragged object. An actor with no pose is left for the engine to move.
---@type VerbScript
local function move_actor(actor, args)
  if not actor.pose then
    return
  end
  local destination = args.destination
  local dragged = actor.dragging
  if not (dragged and dragged.exists and dragged.location == actor.location and consent.is_given(dragged, actor)) then
    return movement.move_object(actor, destination)
  end
  movement.move_object(dragged, destination)
  actor:move(destination)
  if dragged.is_player then
    dragged:tell(markup "{actor} {~drag} you along.")
    dragged:glance()
  end
end

local CLOSED_MESSAGE = markup "{what} {~be} closed."

return {
  Unrestricted = true,
  Def.Verb {
    Name = "enter",
    Words = { "go", "enter", "walk", "run", "board", "ride" },
    Roles = {
      { Name = "what", Kind = "exit", Prepositions = { "to", "through", "into" }, Missing = "You can't go that way." },
      { Name = "into", Kind = "departure" },
      { Name = "from", Kind = "arrival" },
    },
    ---@type VerbScript
    Check = function(_, args)
      if args.what.closed then
        return false, CLOSED_MESSAGE
      end
    end,
    Effect = move_actor,
    ToOthers = "{actor} {~leave} {what:heading}{if actor.dragging}, dragging {actor.dragging}{end}.",
    Beyond = "{actor:a} {~arrive}{if from} from {from:side}{end}{if actor.dragging}, dragging {actor.dragging:a}{end}.",
    Glance = true,
    Group = "Moving",
    Usage = "north, east, up, ... or go EXIT",
    Help = "Leave by an exit. n, s, e, w, ne, nw, se, sw, u and d are short for the directions.",
  },
  Def.Verb {
    Name = "teleport",
    Words = {},
    Roles = { { Name = "dest", Far = true } },
    ---@type VerbScript
    Check = function(_, args)
      return args.dest.room ~= nil, "There is nowhere to go."
    end,
    ---@type VerbScript
    Effect = function(actor, args)
      movement.move_object(actor, args.dest.room)
    end,
    ToOthers = "{actor} {~vanish}.",
    Beyond = "{actor:a} {~appear}.",
    Glance = true,
    Help = 'For scripts: being:act("teleport", { dest = room }).',
  },
  Def.Verb {
    Name = "follow",
    Distant = true,
    Roles = { { Name = "who", Being = true } },
    ---@type VerbScript
    Check = function(actor, args)
      if args.who == actor then
        return false, 'To go your own way, type "unfollow".'
      elseif actor.leader == args.who then
        return false, markup "You are already following {who}."
      elseif recipients.is_ignoring(args.who, actor) then
        return false, markup "You can't follow {who}."
      end
    end,
    ---@type VerbScript
    Effect = function(actor, args)
      movement.stop_following(actor)
      actor.leader = args.who
      if not args.who.followers then
        args.who.followers = {}
      end
      args.who.followers[actor] = true
    end,
    Message = "{actor} {~start} following {who}.",
    Group = "Moving",
    Usage = "follow SOMEONE",
    Help = "Go wherever they go.",
  },
  Def.Verb {
    Name = "unfollow",
    Distant = true,
    Words = { "unfollow", "stop following" },
    Roles = { { Name = "who", Optional = true, Being = true } },
    ---@type VerbScript
    Check = function(actor)
      return actor.leader ~= nil, "You aren't following anyone."
    end,
    Effect = movement.stop_following,
    Message = "{actor} {~stop} following{if who} {who}{end}.",
    Group = "Moving",
    Usage = "unfollow",
    Help = "Stop following.",
  },
  Def.Verb {
    Name = "lose",
    Distant = true,
    Roles = { { Name = "who", Being = true } },
    ---@type VerbScript
    Check = function(actor, args)
      return args.who.leader == actor, markup "{who} {~be} not following you."
    end,
    ---@type VerbScript
    Effect = function(_, args)
      movement.stop_following(args.who)
    end,
    Message = "{actor} {~stop} {who} from following.",
    Group = "Moving",
    Usage = "lose SOMEONE",
    Help = "Stop someone following you.",
  },
  Def.Kind {
    Name = "Being",
    ---@type SignalScript
    ["lua:act-post:enter%followers"] = function(self, _, args)
      local followers = self.followers
      if not followers then
        return
      end
      for follower in pairs(followers) do
        if not follower.exists then
          followers[follower] = nil
        elseif follower.location == args["in"] and self.leader ~= follower then
          follower:tell(markup "You follow {actor}.")
          follower:act("enter", { what = args.what })
        end
      end
    end,
  },
}
