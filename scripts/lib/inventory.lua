-- Checks and effects shared by the verbs that move things between holders.
local movement = LoadActor "movement.lua"

local inventory = {}

local NOT_HELD_MESSAGE = markup "You aren't carrying {what}."
local WORN_MESSAGE = markup "You must take off {what} first."

-- Refuses the action unless the actor holds args.what.
---@type VerbScript
function inventory.check_held(actor, args)
  if args.what.location ~= actor or args.what.is_part then
    return false, NOT_HELD_MESSAGE
  end
end

-- Refuses the action unless the actor holds args.what and is not wearing it.
---@type VerbScript
function inventory.check_transferable(actor, args)
  if args.what.location == actor and args.what.placement == "worn" then
    return false, WORN_MESSAGE
  end
  return inventory.check_held(actor, args)
end

-- Runs a separate `take` action if the actor does not hold args.what. Returns false if that action fails.
---@type VerbScript
function inventory.ensure_held(actor, args)
  return args.what.location == actor or actor:act("take", { what = args.what, count = args.what.quantity and 1 })
end

---@param thing Object
---@param count integer?
---@return number
local function get_bulk(thing, count)
  return (thing.bulk or 1) * math.min(count or math.maxinteger, thing.quantity or 1)
end

-- Returns whether `thing` fits in the unused capacity of `holder`.
---@param holder Object
---@param thing Object
---@param count integer? The number of items, if `thing` is a stack.
---@return boolean
function inventory.has_capacity(holder, thing, count)
  local free_capacity = holder.capacity
  if not free_capacity then
    return true
  end
  for _, item in ipairs(holder:contents()) do
    free_capacity = free_capacity - get_bulk(item)
  end
  -- The tolerance absorbs floating-point error in sums of fractional bulks.
  return get_bulk(thing, count) <= free_capacity + 1e-9
end

-- Moves `thing` to `destination`. With `count`, the stack is split first: `thing` itself moves, so that the action's
-- scripts still refer to it, and a new object keeps the remainder.
---@param thing Object
---@param destination Object
---@param count integer?
---@param placement string?
function inventory.transfer_item(thing, destination, count, placement)
  if count then
    thing:split(count)
  end
  movement.move_object(thing, destination)
  if placement then
    thing.placement = placement
  end
  if thing.offered_to then
    thing.offered_to = nil
  end
  if thing.quantity then
    thing:merge()
  end
end

return inventory
