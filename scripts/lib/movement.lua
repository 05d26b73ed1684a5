-- Moves objects between locations on behalf of verbs and entities, and ends following.
local movement = {}

-- Moves `object` to `destination`, and clears the properties that describe its posture in the previous location.
-- A being with a `stance`, `near` or `dragging` always has a `pose`, so only `pose` is tested.
---@param object Object
---@param destination Object
function movement.move_object(object, destination)
  if object.pose then
    object.pose, object.stance, object.near, object.dragging = false, nil, nil, nil
  end
  object:move(destination)
end

---@param follower Object
function movement.stop_following(follower)
  local leader = follower.leader
  if leader and leader.exists and leader.followers then
    leader.followers[follower] = nil
  end
  follower.leader = nil
end

return movement
