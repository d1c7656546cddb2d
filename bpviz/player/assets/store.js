// The scenes and scripts that Python has sent, newest last.

const MOST_SCENES = 300;
const MOST_SCRIPTS = 120;

export class Store {
  scenes = new Map();
  scripts = new Map();

  // An offline file has no server to ask again, so it passes `keepAll`.
  add({ scenes, scripts }, keepAll) {
    for (const [map, items, most] of [
      [this.scenes, scenes, MOST_SCENES],
      [this.scripts, scripts, MOST_SCRIPTS],
    ]) {
      for (const [key, item] of Object.entries(items)) {
        map.delete(key);
        map.set(key, item);
      }
      while (!keepAll && map.size > most) map.delete(map.keys().next().value);
    }
  }

  find({ place, step }) {
    for (const [key, scene] of this.scenes) {
      const script = key.startsWith(`${place}#`) && this.scripts.get(scene.script);
      if (script && script.steps[step]) return { scene, script, step: script.steps[step] };
    }
    return null;
  }

  known() {
    const whole = [...this.scenes].filter(([, scene]) => this.scripts.has(scene.script));
    return [...whole.map(([key]) => key), ...this.scripts.keys()];
  }
}
