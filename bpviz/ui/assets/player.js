// Mounts the player. One instance lasts for the tab, so a remount loses neither place nor scenes.

export default function ({ parentElement, data, setStateValue }) {
  (window.bpvizCode ??= Promise.withResolvers()).promise.then(({ Player }) => {
    const ask = (request) => player.root.isConnected && setStateValue("request", request);
    const player = (window.bpvizPlayer ??= new Player(document.createElement("div"), ask));
    player.ask = ask;
    if (player.root.parentElement !== parentElement) parentElement.append(player.root);
    player.receive(data);
  });
}
