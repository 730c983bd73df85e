public class Spin : UnityEngine.MonoBehaviour {}
