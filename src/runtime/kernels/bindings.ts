// Each kind of binding that a compiled shader may have: its entry in the layout, and the resource that fills it.

import type { Binding } from "../../compiler/launch.js";
import { BufferView } from "../buffers/buffer.js";
import { bytesOf } from "../checks.js";
import { Allocation } from "../engine/allocation.js";
import type { Engine } from "../engine/engine.js";
import type { Detour } from "../engine/mover.js";
import { READ_SLOT, type Slot, UNIFORM_SLOT, WRITE_SLOT } from "../engine/pipeline.js";
import type { Resource } from "../engine/resource.js";
import { textureSlot } from "../images/formats.js";
import type { Image } from "../images/image.js";
import { writeDetour } from "../images/transfers.js";
import type { Setting } from "./arguments.js";

export function slotOf(binding: Binding): Slot {
  switch (binding.kind) {
    case "params":
      return "params";
    case "range":
      return UNIFORM_SLOT;
    case "buffer":
    case "globals":
      return binding.writable ? WRITE_SLOT : READ_SLOT;
    case "tables":
      return READ_SLOT;
    case "log":
    case "locks":
    case "scratch":
      return WRITE_SLOT;
    case "texture":
      return textureSlot(binding.wgslType);
  }
}

const unowned = new FinalizationRegistry<Allocation>((memory) => memory.free());

/** Memory with first contents, which is made on first use and lasts as long as its owner. */
export class OwnedMemory {
  private readonly memories = new WeakMap<object, Allocation>();

  constructor(private readonly engine: Engine) {}

  of(owner: object, contents: ArrayBufferView): Allocation {
    let memory = this.memories.get(owner);
    if (!memory?.live) {
      memory = new Allocation(this.engine, contents.byteLength, bytesOf(contents));
      this.memories.set(owner, memory);
      unowned.register(owner, memory);
    }
    return memory;
  }
}

/** Finds the resources for one kernel's launches. */
export class Binder {
  constructor(
    private readonly engine: Engine,
    private readonly settings: readonly (Setting | undefined)[],
    /** Takes the copies that must go before and after the launch. */
    private readonly detours: Detour[],
    /** Shared by all the kernels of a program. */
    private readonly programMemory: OwnedMemory,
  ) {}

  /** `groups` is the most that one dispatch of the launch has. */
  resourceFor(binding: Binding, groups = Number.POSITIVE_INFINITY): Resource {
    const { engine, settings } = this;
    switch (binding.kind) {
      case "buffer": {
        const setting = settings[binding.arguments[0]] as BufferView | Image;
        if (setting instanceof BufferView) return setting.memory;
        this.detours.push(writeDetour(setting));
        return setting.memory.shadow();
      }
      case "texture":
        return (settings[binding.argument] as Image).memory;
      case "tables":
        return this.programMemory.of(binding, binding.words);
      case "globals":
        return this.programMemory.of(this.programMemory, binding.words);
      case "log":
        return engine.log.memory;
      case "locks":
        return engine.locks;
      case "scratch":
        return engine.scratch(binding.groupBytes * Math.min(binding.groups, groups));
      default:
        return engine.control.state;
    }
  }
}
